# Polish. The notation is explained in docs/papers/business-documents.md.

wording:
  title_invoice: "Faktura VAT | Faktura | Faktura sprzedaży | Rachunek | Faktura końcowa | Faktura zaliczkowa |
    Faktura pro forma | e-Faktura"
  title_credit_note: "Faktura korygująca | Korekta faktury | Faktura VAT korygująca | Nota uznaniowa"
  title_receipt: "PARAGON FISKALNY"
  title_lines: "{title} nr {number} | {title} {number} | {title} Nr: {number} | {title} numer {number} |
    {title} nr {number} z dnia {date} | {title} {number} oryginał"

  invoice_number: "Numer faktury | Nr faktury | Faktura nr | Faktura VAT nr | Numer dokumentu | Nr dokumentu |
    Nr faktury VAT | Numer faktury VAT | Faktura numer | Faktura | Faktura VAT | Nr FV | FV nr | Nr fakt. | Nr dok. |
    Dokument nr | Rachunek nr | Faktura sprzedaży nr | F-ra nr | Nr f-ry"
  credit_number: "Korekta nr | Nr korekty | Faktura korygująca nr | Numer korekty | Numer faktury korygującej"
  bare_number: "Nr | Numer"
  date: "Data wystawienia | Data faktury | Wystawiono dnia | Data | Data wyst. | Z dnia | Data dokumentu |
    Data wystawienia faktury | Wystawiono | Wystawiona dnia | Data wystaw. | Data dok. | Data wystawienia dokumentu |
    Dnia | Data sporządzenia | Data rachunku | Data FV"
  due_date: "Termin płatności | Termin zapłaty | Płatne do | Termin | Zapłać do | Data płatności | Termin płat. |
    Płatność do | Płatne do dnia | Zapłata do | Termin wpłaty | Termin płatności do | Data wymagalności |
    Termin zapłaty faktury | Prosimy zapłacić do | Do zapłaty do dnia | W terminie do | Termin przelewu"
  order_number: "Nr zamówienia | Zamówienie | Numer zamówienia | Zamówienie nr | Nr zam. | Zam. nr | Do zamówienia |
    Wg zamówienia | Zamówienie klienta | Nr zamówienia klienta | Państwa zamówienie | Dotyczy zamówienia |
    ID zamówienia | Nr PO | Twoje zamówienie"
  customer_number: "Nr klienta | Numer klienta | Kod klienta | ID klienta | Nr kontrahenta | Kod kontrahenta |
    Nr nabywcy | Nr płatnika | Numer konta klienta | Identyfikator klienta | Nr abonenta | Nr ewidencyjny klienta |
    Klient nr | Twój numer klienta"

  other_date: "Data sprzedaży | Data dostawy | Data wykonania usługi | Data zakończenia dostawy/usługi |
    Data zamówienia | Data wysyłki | Data odbioru | Data wydruku | Data dostawy/wykonania usługi | Data umowy |
    Data kursu"
  other_id: "Nr WZ | Umowa | Dokument WZ | Nr umowy | List przewozowy | Nr przesyłki | Nr oferty | Nr rezerwacji |
    Nr BDO | Nr transakcji | Projekt | Do paragonu nr"
  contact_person: "Wystawił | Wystawił(a) | Opiekun klienta | Handlowiec | Sporządził | Osoba kontaktowa"
  terms: "Warunki | Warunki płatności | Warunki zapłaty"
  terms_values: "{days} dni | przelew {days} dni | {days} dni od daty wystawienia | przedpłata | przy odbiorze"
  method: "Sposób płatności | Forma płatności | Sposób zapłaty | Płatność | Metoda płatności"
  methods: "przelew | gotówka | karta płatnicza | przelew bankowy | za pobraniem | kompensata | polecenie zapłaty"
  period: "Okres | Okres rozliczeniowy | Za okres"
  currency: "Waluta"
  customer_vat_id: "NIP nabywcy | NIP klienta | NIP odbiorcy | NIP kupującego | NIP płatnika | Nr VAT nabywcy |
    NIP kontrahenta | NIP | VAT UE nabywcy"

  facts_invoice: "Miejsce wystawienia = {city} | Data sprzedaży = {past}"
  facts_hotel_bill: "Pokój = {=%##} | Przyjazd = {arrival} | Wyjazd = {same_day}"
  facts_utility_bill: "Licznik = {references} | Nr PPE = {references} | Grupa taryfowa = G11 |
    Następny odczyt = {future} | Adres punktu poboru = {customer_address}"
  facts_credit_note: "Do faktury = {references} | Data faktury korygowanej = {past} | Przyczyna korekty = Zwrot towaru |
    Faktura korygowana = {references}"
  datelines: "{city}, dnia {date}"
  page_numbers: "Strona {n} z {m}"

  supplier: "Sprzedawca | Wystawca | Dostawca | Sprzedający | Dane sprzedawcy | Wykonawca | Usługodawca |
    Wystawca faktury | Sprzedawca/podatnik | Zleceniobiorca | Dane wystawcy"
  customer: "Nabywca | Kupujący | Płatnik | Dane nabywcy | Klient | Zamawiający | Usługobiorca | Nabywca/Płatnik |
    Dane do faktury | Zleceniodawca | Abonent | Kontrahent"
  ship_to: "Odbiorca | Adres dostawy | Miejsce dostawy | Odbiorca towaru | Adres wysyłki"
  remit_to: "Odbiorca płatności"
  attention: "{people}"
  honorifics: "Pan"
  name: "Nazwa"
  address: "Adres"
  phone: "Tel."
  vat_id: "NIP | Nr NIP | Numer NIP | NIP sprzedawcy | NIP UE | VAT UE | Nr VAT | N.I.P. | NIP/VAT |
    Numer identyfikacji podatkowej"
  iban: "IBAN | IBAN | Nr konta | Numer konta | Nr rachunku | Numer rachunku bankowego | Konto | Rachunek | Nr IBAN |
    Konto bankowe | Na rachunek | Nr r-ku"

  slogans: "Od {=19##} roku"
  officers: "Kapitał zakładowy {capital} | Sąd Rejonowy {city}, Wydział Gospodarczy KRS | Prezes Zarządu: {~people} |
    Kapitał wpłacony {capital}"
  mailboxes: "biuro"
  bank_heading: "Rachunek bankowy | Dane do przelewu | Dane bankowe | Płatność"
  bank: "Bank"
  account_holder: "Właściciel"

  col_position: "Lp."
  col_code: "Kod | Indeks | Symbol | Kod towaru | Nr kat. | EAN"
  col_date: "Data"
  col_description: "Nazwa towaru lub usługi | Nazwa | Opis | Nazwa towaru/usługi | Towar | Produkt | Nazwa towaru |
    Nazwa usługi | Towar / usługa | Wyszczególnienie | Nazwa artykułu | Opis pozycji | Asortyment"
  col_other: "PKWiU | GTU | CN | Partia"
  col_quantity: "Ilość | Il. | Liczba | Ilość szt. | Zużycie"
  col_unit: "J.m. | Jm | Jedn. | Miara | Jedn. miary"
  col_price: "Cena netto | Cena jedn. | Cena jedn. netto | Cena | Cena jednostkowa | Cena j. netto | Cena bez podatku |
    Cena netto po rabacie | C. jedn. | Cena jednostkowa netto"
  col_discount: "Rabat | Rabat % | Upust"
  col_rate: "Stawka VAT | VAT | VAT % | Stawka | St. VAT | VAT [%]"
  col_amount: "Wartość netto | Wartość | Kwota netto | Netto | Wart. netto | Wartość bez podatku |
    Wartość sprzedaży netto"
  col_tax: "Kwota VAT | Wartość VAT | Podatek | Kwota podatku | Podatek VAT"
  col_gross: "Wartość brutto | Brutto | Kwota brutto | Wart. brutto | Wartość z podatkiem"
  col_credit: "Wpłaty"

  units_count: "szt. | kpl. | szt | op. | opak. | kg | mb | m2 | para"
  units_time: "godz. | usł."
  details: "Od {day} do {later} | {Word} {word} {word}"
  sections: "WZ {references}"
  carried: "Z przeniesienia"
  sum: "Razem | Ogółem"

  subtotal: "Suma | Suma pozycji | Wartość towarów | Suma częściowa | Wartość produktów"
  net: "Razem netto | Wartość netto | Suma netto | Netto | Kwota netto | Ogółem netto | Łącznie netto |
    Wartość netto razem | Razem bez VAT | Wartość bez podatku | Podstawa opodatkowania | Łączna wartość netto |
    Sprzedaż netto | Razem wartość netto | Kwota bez VAT | Netto razem"
  tax: "VAT {rate} | Kwota VAT | Podatek VAT {rate} | VAT ({rate}) | Kwota VAT {rate} | {rate} VAT |
    VAT {rate} od {base} | Podatek {rate} | VAT"
  tax_total: "Suma VAT | Suma PTU | Razem VAT | Kwota VAT | Podatek VAT | Wartość VAT | Łącznie VAT | VAT razem |
    Kwota podatku | Ogółem VAT | Podatek należny"
  tax_included: "w tym VAT {rate} | PTU {rate} | Kwota PTU {rate} | PTU A {rate} | Zawiera VAT {rate} |
    w tym podatek VAT"
  tax_base: "Netto | Wartość netto | Kwota netto | Bez podatku"
  table_rate: "Stawka VAT | Stawka | VAT % | Według stawki VAT | W tym"
  table_tax: "Kwota VAT | VAT | Wartość VAT | Podatek VAT | Podatek"
  table_gross: "Wartość brutto | Brutto | Kwota brutto | Z podatkiem"
  unused_boxes: "Rabat | Zaliczka | Transport | Kaucja"
  total: "Razem brutto | Razem | Wartość brutto | Suma brutto | Ogółem | Kwota brutto | Łącznie | Łącznie brutto |
    Ogółem brutto | Wartość faktury | Kwota faktury | Razem z VAT | Kwota należności ogółem | Wartość z podatkiem |
    Brutto | Należność ogółem | Łączna kwota brutto | Wartość faktury brutto"
  payable: "Do zapłaty | Razem do zapłaty | Kwota do zapłaty | Do zapłaty brutto | Łącznie do zapłaty |
    Suma do zapłaty | Ogółem do zapłaty | Należność do zapłaty | Kwota należna | Do wpłaty | Do uregulowania |
    Do zapłacenia"
  balance: "Pozostało do zapłaty | Pozostaje do zapłaty | Pozostało | Do dopłaty | Saldo do zapłaty"
  paid: "Zapłacono | Wpłacono | Zaliczka | Otrzymana zaliczka | Kwota zapłacona | Przedpłata | Zapłacono przelewem"

  discount: "Rabat | Upust | Opust | Udzielony rabat | Kupon | Bonifikata"
  shipping: "Dostawa | Koszt wysyłki | Transport | Przesyłka kurierska"
  surcharge: "Opłata | Kaucja | Opłata recyklingowa | Dopłata paliwowa | Opakowanie"
  service: "Serwis"
  rounding: "Zaokrąglenie"
  tip: "Napiwek"
  previous_balance: "Poprzednie saldo | Saldo początkowe | Zaległość | Niedopłata z poprzedniego okresu |
    Poprzednia faktura"
  new_charges: "Bieżąca faktura | Opłaty bieżące | Należność za bieżący okres"
  converted: "Równowartość"

  intros: "Szanowni Państwo, | Przesyłamy fakturę nr {number} z dnia {date}. |
    Rozliczenie za okres od {start} do {end} | Zgodnie z umową z dnia {past} obciążamy Państwa:"
  order_sentences: "Zamówienie nr {order} | Dotyczy zamówienia {order} z dnia {past} |
    Dziękujemy za zamówienie {order}."
  pay_sentences: "Prosimy o wpłatę {due} do {due_date}. | Płatność w ciągu {days} dni. |
    Kwotę {due} prosimy przelać na rachunek {iban}. | W tytule przelewu prosimy podać numer {number}. |
    Termin płatności upływa {due_date}. | Należność prosimy uregulować do dnia {due_date}. |
    Do zapłaty {due} w terminie do {due_date} | Przelew {days} dni, do {due_date}"
  paid_sentences: "Zapłacono {same_day} | Faktura opłacona. | Otrzymaliśmy wpłatę {paid_sum} w dniu {same_day}."
  debit_sentences: "Obciążymy rachunek {due_date} | Kwotę {due} pobierzemy z rachunku {customer_iban} dnia {due_date}."
  credit_sentences: "Do zwrotu {total} | Kwotę {total} zwrócimy na Państwa konto."
  discount_terms: "Skonto: {discounted}"
  tax_free_notes: "Zwolnione z VAT | Odwrotne obciążenie | Zwolnienie na podstawie art. 113 ust. 1 ustawy o VAT"

  notes: "Dziękujemy za zakupy. | Mechanizm podzielonej płatności | Faktura nie wymaga podpisu. |
    Pytania prosimy kierować na {mail}. | Następną fakturę wystawimy {future}. | Darmowa dostawa od {fee}."
  legal: "Towar pozostaje własnością sprzedawcy do chwili zapłaty. |
    Za opóźnienie w zapłacie naliczamy odsetki ustawowe. | Reklamacje przyjmujemy w ciągu 14 dni. |
    Administratorem danych osobowych jest {supplier}. | Faktura jest jednocześnie wezwaniem do zapłaty. |
    Koszt wezwania do zapłaty wynosi {fee}."
  closings: "Osoba upoważniona do wystawienia"
  made_by: "Wydrukowano z {programs}"
  slip_headings: "Polecenie przelewu"
  stamps: "WPŁYNĘŁO / {soon}"
  prefixes: "FV | FS"
  credit_prefixes: "KOR"

  till_total: "SUMA | Do zapłaty | SUMA PLN | RAZEM | DO ZAPŁATY PLN | Razem do zapłaty"
  till_date: "Data"
  time: "Godz."
  till_amount: "Kwota"
  till_description: "Nazwa"
  till_quantity: "Ilość"
  till_price: "Cena"
  till_code: "Kod"
  receipt_number: "Nr wydr. | Paragon | Nr paragonu | Paragon nr | Nr transakcji | Rachunek nr | Nr sys."
  cash: "Gotówka | Wpłacono | Płatność gotówką | Otrzymano"
  change: "Reszta | Reszta gotówka | Wydano | Reszta PLN"
  card: "Karta | Karta płatnicza | Płatność kartą | Bon"
  item_count: "Pozycji"

  till_facts: "Kasa = {=%} | Kasjer = {first} | Zmiana = {=%}"
  till_notes: "Zapraszamy ponownie | Dziękujemy za zakupy | Zwrot towaru do {future} | Oszczędzasz {part} |
    Zachowaj paragon"
  card_notes: "DLA KLIENTA"
  card_facts: "Karta = {card_numbers}"
  welcomes: "Witamy"
  branches: "Sklep nr {~=%##}"
  modifiers: "duża"
  facts_dining: "Stolik = {=%#}"
  facts_fuel: "Dystrybutor = {=%}"
  facts_ticket: "Wjazd = {earlier}"

  names_software: "* Systemy | * Informatyka | * IT"
  goods_software: "Abonament | Licencja | Hosting | Odnowienie domeny | Usługi programistyczne | Wsparcie techniczne"
  names_consulting: "Kancelaria * | Biuro Rachunkowe * | * Doradztwo | * Logistyka"
  goods_consulting: "Usługa księgowa | Doradztwo | Obsługa prawna | Usługa transportowa | Szkolenie BHP |
    Obsługa kadr i płac | Czynsz najmu"
  names_building: "Usługi Budowlane * | Zakład Instalacyjny * | * Budownictwo"
  goods_building: "Robocizna | Montaż | Malowanie ścian | Układanie płytek | Wywóz gruzu | Przegląd instalacji"
  names_wholesale: "PHU * | Hurtownia * | * Polska | P.P.H.U. * | F.H.U. * | Przedsiębiorstwo Handlowe * |
    * Dystrybucja"
  goods_wholesale: "Papier | Śruba | Przewód | Monitor | Rękawice | Karton | Filtr oleju | Łożysko | Toner |
    Segregator | Cement 25 kg | Folia stretch | Klocki hamulcowe | Farba biała"
  names_hotel: "Hotel *"
  goods_hotel: "Nocleg | Śniadanie | Opłata miejscowa | Parking | Usługa noclegowa"
  names_energy: "* Energia"
  goods_energy: "Energia [kWh] | Gaz [m³] | Woda [m³] | Opłata stała | Opłata mocowa | Opłata sieciowa zmienna [kWh] |
    Ścieki [m³]"
  names_telecom: "* Telekom"
  goods_telecom: "Internet | Połączenia"
  names_restaurant: "Restauracja *"
  goods_restaurant: "Pierogi | Żurek | Piwo | Kotlet schabowy | Rosół | Frytki | Kompot"
  names_cafe: "Piekarnia *"
  goods_cafe: "Kawa | Pączek"
  names_grocery: "Delikatesy *"
  goods_grocery: "Mleko | Jabłka [kg] | Masło | Chleb żytni | Bułka | Ser żółty [kg] | Jaja | Woda mineralna |
    Pomidory [kg]"
  names_shop: "Apteka *"
  goods_shop: "Baterie | Szampon"
  names_fuel: "Stacja Paliw *"
  goods_fuel: "Benzyna [l] | ON [l] | LPG [l] | Myjnia"
  names_transit: "Parking *"
  goods_transit: "Bilet | Postój"

  tables_energy: "Odczyty ; Licznik = {~=########} ; Wskazanie poprzednie = {=1####} ; Wskazanie bieżące = {=2####} ;
    Zużycie = {=%##}"
  tables_telecom: "Wykaz połączeń ; Data = {past} ; Numer = {phones} ; Czas = {=0#:3#} ; Opłata = {charge}"
  tables_account: "Inne nierozliczone faktury ; Dokument = {references} ; Data = {past} ; Pozostało = {other_sum}"

local:
  rates: "23 8 5"
  tax_names: "VAT"
  money: "# zł | # PLN"
  numbers: "1 234,56 | 1234,56 | 1234.56"
  dates: "yyyy-MM-dd | dd.MM.yyyy | dd-MM-yyyy"
  streets: "ul. {road} {=%#}"
  towns: "{=##-###} {city}"
  legal_forms: "* Sp. z o.o. | * sp. z o.o. | * S.A. | * s.c. | * sp. j. | * sp.k. | * Sp. z o.o. Sp. k. |
    * Spółka Akcyjna | * Spółka Jawna | * Spółka z o.o."
  banks: "mBank | Bank Spółdzielczy"
  phones: "{=%## ### ###}"
  domains: ".pl"
  country_names: "Polska"
  premises: "lok. {=%}"
  registry: "REGON = {~=#########} | KRS = {~=0000######}"
  accounts: "Nr konta = {~=## #### #### #### #### #### ####}"
  vat_masks: "########## | ###-###-##-## | PL##########"
  iban_accounts: "1#######################"

countries:
  PL:
    share: 4
    currency: PLN
    price_level: 3
    layouts: {parties: 9, modern: 1}
    chances: {customer_vat_id: 0.95, gross_column: 0.85, tax_table: 0.75, till_tax_table: 0.1, number_in_title: 0.8,
      footer: 0.1, iban: 0.5, totals_in_a_row: 0.2}
