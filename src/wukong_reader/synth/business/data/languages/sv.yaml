# Swedish. The notation is explained in docs/papers/business-documents.md.

wording:
  title_invoice: "Faktura | Faktura | Faktura | Faktura | Faktura | Faktura | Kundfaktura | Slutfaktura |
    Kontantfaktura | Samlingsfaktura | Fakturakopia"
  title_credit_note: "Kreditfaktura | Kreditnota"
  title_receipt: "Kvitto | Kassakvitto | Nota | Kvittokopia"
  title_lines: "{title} {number} | {title} nr {number} | {title} #{number} | {title}: {number} |
    {title} {number} av den {date}"

  invoice_number: "Fakturanummer | Fakturanr | Faktura nr | Fakt.nr | Faktura | Fakturanr/OCR | Fakturanr. |
    Faktura nr. | Faktura nummer | Fakt nr | Fakt. nr. | Faktnr | Faktura-nr | Faktura # | Faktura-ID | Vårt fakturanr |
    Dokumentnr | Dokumentnummer | Avinummer"
  credit_number: "Kreditfakturanr | Kreditfakturanummer | Kreditnota nr | Kreditnr"
  bare_number: "Nummer | Nr"
  date: "Fakturadatum | Datum | Fakt.datum | Utfärdad | Faktura datum | Fakt. datum | Fakt.dat | Fakturadat. |
    Fakturadag | Faktureringsdatum | Utfärdandedatum | Utställd | Utställningsdatum | Dokumentdatum | Fakturerad |
    Avidatum"
  due_date: "Förfallodatum | Förfallodag | Betalas senast | Oss tillhanda | Förfaller | Sista betalningsdag |
    Betala senast | Förfallodat. | Förf.datum | Förf.dag | Förfallo datum | Förfaller den | Oss tillhanda senast |
    Sista betaldag | Sista betalningsdatum | Att betala senast | Betalning senast | Fakturan förfaller"
  order_number: "Ordernr | Ert ordernummer | Ordernummer | Order nr | Order | Ert ordernr | Er order | Beställningsnr |
    Beställningsnummer | Ert beställningsnr | Inköpsorder | Inköpsordernr | Order-ID | Er beställning | Best.nr |
    PO-nummer"
  customer_number: "Kundnr | Kundnummer | Kund nr | Kundnr. | Kund-ID | Ert kundnr | Ditt kundnummer | Kundkod |
    Kund nummer | Kundkonto | Medlemsnr | Abonnentnr"

  other_date: "Leveransdatum | Orderdatum | Lev.datum | Leveransdag | Utskriftsdatum | Beställningsdatum |
    Utfört datum | Avtalsstart | Skickad"
  other_id: "OCR | Avtal | OCR-nummer | Följesedel | Följesedelsnr | Offertnr | Projekt | Kostnadsställe | Avtalsnr |
    Godsmärke | Arbetsorder | Sändningsnr | Ärendenr"
  contact_person: "Vår referens | Er referens | Vår ref | Er ref | Handläggare | Kontaktperson | Beställare"
  terms: "Betalningsvillkor | Bet.villkor | Villkor | Betalningstid"
  terms_values: "{days} dagar netto | {days} dagar | Netto {days} dgr | Förskott"
  method: "Betalsätt"
  methods: "Bankgiro | Swish | Autogiro | Kort | Plusgiro | E-faktura | {providers}"
  period: "Period | Fakturaperiod | Avser period | Debiteringsperiod"
  currency: "Valuta"
  customer_vat_id: "Ert VAT-nr | Ert momsreg.nr | Kundens VAT-nr | Köparens momsreg.nr | Ert VAT-nummer |
    Kundens momsnr"

  facts_invoice: "Dröjsmålsränta = {=%} % | Leveranssätt = {carriers} | Leveransvillkor = Fritt vårt lager |
    Reg.nr = {=??? ###}"
  facts_hotel_bill: "Rum = {=%##} | Ankomst = {arrival} | Avresa = {same_day}"
  facts_utility_bill: "Anläggning = {references} | Anläggningsadress = {customer_address} | Mätarnr = {references} |
    Avtalet gäller t.o.m. = {future}"
  facts_credit_note: "Avser faktura = {references}"
  datelines: "{city} {date}"
  page_numbers: "Sida {n} ({m}) | Sida {n} av {m} | Sid {n}/{m}"

  supplier: "Säljare | Leverantör | Från | Avsändare | Utställare | Fakturautställare | Såld av | Företagsuppgifter"
  customer: "Fakturaadress | Kund | Fakturamottagare | Köpare | Till | Faktureras till | Faktureringsadress |
    Kunduppgifter | Betalare | Mottagare"
  ship_to: "Leveransadress | Lev.adress | Levereras till | Godsmottagare | Arbetsplats"
  remit_to: "Betalningsmottagare"
  attention: "Att: {people} | Leverantörsreskontra | c/o {people} | {people}"
  honorifics: "Herr"
  name: "Namn"
  address: "Adress"
  phone: "Telefon | Tel | Tfn | Tel. | Mobil | Växel"
  vat_id: "Momsreg.nr | VAT-nr | Momsregistreringsnummer | Momsreg. nr | Momsregnr | Momsreg.nummer | Momsnr |
    Momsnummer | VAT-nummer | VAT nr | Momsreg.nr/VAT-nr | Vårt momsreg.nr | Momsregistreringsnr | Moms nr"

  slogans: "Sedan {=19##}"
  officers: "Godkänd för F-skatt | Säte: {city} | Innehar F-skattsedel | Styrelsens säte: {city} |
    En del av {other_company} | VD: {~people}"
  mailboxes: "ekonomi"
  bank_heading: "Betalningsuppgifter | Bankuppgifter | Betalningsinformation | Utlandsbetalning"
  iban: "IBAN | IBAN | IBAN | IBAN | IBAN | IBAN | IBAN | IBAN | IBAN-nr | IBAN-nummer | IBAN-konto | Konto (IBAN)"
  bank: "Bank"
  account_holder: "Mottagare"

  col_position: "Pos"
  col_code: "Artikelnr | Art.nr | Artnr | Artikelnummer | Produktnr | Kod"
  col_date: "Datum"
  col_description: "Benämning | Beskrivning | Artikel | Produkt | Specifikation | Text | Artikelbenämning |
    Produkt/tjänst | Tjänst | Varubeskrivning | Avser | Vara"
  col_other: "Vikt"
  col_quantity: "Antal | Mängd | Kvantitet | Lev. antal | Lev ant | Ant. | Timmar | Kvant. | Levererat | Förbrukning"
  col_unit: "Enhet"
  col_price: "À-pris | Pris | Á-pris | Pris/enhet | Styckpris | A-pris | à pris | Apris | Enhetspris | Pris/st |
    Timpris | Pris exkl. moms | Nettopris"
  col_discount: "Rabatt | Rabatt % | Rab."
  col_rate: "Moms % | Moms | Momssats | Momskod"
  col_amount: "Belopp | Summa | Totalt | Radsumma | Nettobelopp | Belopp exkl. moms | Summa kr | Radbelopp | Netto |
    Kostnad"
  col_tax: "Moms | Momsbelopp | Moms kr"
  col_gross: "Brutto | Inkl. moms | Belopp inkl. moms"
  col_credit: "Betalt"

  units_count: "st"
  units_time: "tim"
  details: "{day} - {later} | {Word} {word} {word}"
  sections: "Material"
  carried: "Transport"
  sum: "Summa"

  subtotal: "Delsumma | Mellansumma | Varuvärde | Summa varor | Summa rader"
  net: "Netto | Summa exkl. moms | Belopp före moms | Exkl. moms | Nettobelopp | Totalt exkl. moms | Momsunderlag |
    Summa netto | Nettosumma | Totalt netto | Belopp exkl. moms | Summa ex moms | Exkl moms | Summa före moms |
    Totalt utan moms | Momspliktigt belopp | Beskattningsunderlag | Summa exklusive moms | S:a exkl. moms"
  tax: "Moms {rate} | Moms | Moms {rate} på {base} | Moms ({rate}) | {rate} moms | Mervärdesskatt {rate} |
    Utgående moms {rate} | Moms {rate} av {base} | Moms {rate} ({base}) | Momsbelopp {rate} | Tillkommer moms {rate}"
  tax_total: "Moms totalt | Moms | Summa moms | Total moms | Momsbelopp | Mervärdesskatt | Moms kr | S:a moms |
    Totalt momsbelopp"
  tax_included: "Varav moms {rate} | Varav moms | Inkl. {rate} moms | Moms ingår med | Därav moms {rate}"
  tax_base: "Netto | Underlag | Exkl. moms | Momsunderlag | Momsgrundande | Nettobelopp | Ex moms"
  table_rate: "Moms % | Momssats | Moms | %"
  table_tax: "Moms | Momsbelopp | Moms kr"
  table_gross: "Brutto | Totalt | Inkl. moms"
  unused_boxes: "Frakt | Exp.avgift | Rabatt | Fakturaavgift"
  total: "Totalt | Summa inkl. moms | Att betala | Totalbelopp | Fakturabelopp | Summa | Totalsumma |
    Totalt inkl. moms | Fakturatotal | Fakturasumma | Total | Belopp inkl. moms | Summa totalt | Totalt belopp |
    Slutsumma | Bruttobelopp | Summa inklusive moms | Totalt fakturabelopp | S:a inkl. moms | Totalt med moms"
  payable: "Att betala | Summa att betala | Totalt att betala | Belopp att betala | Att betala inkl. moms |
    Att erlägga | S:a att betala | Du ska betala | Att inbetala | Till betalning | Total att betala"
  balance: "Kvar att betala | Återstår att betala | Resterande belopp | Utestående belopp | Restbelopp | Saldo"
  paid: "Betalt | ROT-avdrag | Inbetalt | Redan betalt | Förskott | Avgår förskott | Handpenning | Erlagt belopp"

  discount: "Rabatt | Fakturarabatt | Kampanjrabatt | Avgår rabatt | Medlemsrabatt"
  shipping: "Frakt | Fraktkostnad | Porto | Fraktavgift | Frakt och emballage"
  surcharge: "Avgift | Pant | Fakturaavgift | Exp.avgift | Aviavgift | Miljöavgift | Drivmedelstillägg"
  service: "Service"
  rounding: "Öresavrundning | Öresutjämning | Avrundning | Öresavr."
  tip: "Dricks"
  previous_balance: "Tidigare saldo | Ingående saldo | Föregående faktura | Obetalt sedan tidigare"
  new_charges: "Denna faktura"
  converted: "Motsvarar"

  intros: "Tack för din beställning! | Härmed faktureras enligt överenskommelse: |
    Fakturan avser perioden {start} - {end}. | Här kommer faktura {number}, daterad {date}."
  order_sentences: "Er order {order} | Enligt er beställning {order} av den {past} | Avser order nr {order}"
  pay_sentences: "Betala {due} senast {due_date}. | Ange {number} vid betalning. |
    Betalningen ska vara oss tillhanda senast {due_date}. | Fakturan förfaller till betalning {due_date}. |
    Vänligen betala {due} inom {days} dagar. | Sätt in {due} på IBAN {iban}, BIC {bic}. |
    Totalt {total} betalas senast den {due_date}. | Märk betalningen med fakturanummer {number}. |
    Betalningsvillkor {days} dagar netto, förfallodag {due_date}"
  paid_sentences: "Betald {same_day} | Fakturan är redan betald. | Vi mottog {paid_sum} den {same_day}. |
    Betalt via {providers}"
  debit_sentences: "Dras via autogiro {due_date} | {due} dras från ditt konto den {due_date}. |
    Du har autogiro och behöver inte betala själv."
  credit_sentences: "Er tillgodo {total} | {total} avräknas på nästa faktura."
  discount_terms: "Kassarabatt: {discounted} | Vid betalning före {soon} får {saving} dras av."
  tax_free_notes: "Omvänd betalningsskyldighet | Undantaget från moms | Unionsintern försäljning | Export, moms 0 %"

  notes: "Påminnelseavgift {fee} | Frågor om fakturan? Mejla {mail} | Nästa faktura skickas {future}. |
    Fri frakt över {fee} | Varav arbetskostnad {part}"
  legal: "Vid sen betalning debiteras ränta. | Efter förfallodagen debiteras dröjsmålsränta enligt räntelagen. |
    Varorna förblir {supplier}s egendom tills de är fullt betalda. | Anmärkningar ska göras inom 8 dagar. |
    Fordran är överlåten till {other_company}. | Vid påminnelse tas en avgift om {fee} ut."
  closings: "Med vänlig hälsning"
  made_by: "Skapad med {programs}"
  slip_headings: "Inbetalning/Girering"
  stamps: "ANKOM / {soon}"
  prefixes: "F"
  credit_prefixes: "K"

  till_total: "Totalt | Att betala | Summa | Total | Totalt att betala | Summa att betala | Totalbelopp"
  till_date: "Datum"
  time: "Tid"
  till_amount: "Belopp"
  till_description: "Vara"
  till_quantity: "Antal"
  till_price: "Pris"
  till_code: "Nr"
  receipt_number: "Kvitto | Kvittonr | Kvittonummer | Kvitto nr | Notanr | Löpnr | Bong"
  cash: "Kontant | Kontanter | Mottaget | Mottaget kontant | Erhållet"
  change: "Växel | Tillbaka | Åter | Växel tillbaka"
  card: "Kort | Kortbetalning | Kontokort | Bankkort | Swish"
  item_count: "Antal varor"

  till_facts: "Kassa = {=%}"
  till_notes: "Välkommen åter | Spara kvittot | Tack för besöket | Öppet köp 30 dagar"
  card_notes: "KÖP"
  card_facts: "Kort = {card_numbers}"
  welcomes: "Välkommen till"
  branches: "{other_company}"
  modifiers: "utan lök"
  facts_dining: "Bord = {=%#}"
  facts_fuel: "Pump = {=%}"
  facts_ticket: "Giltig till = {soon}"

  names_software: "* Data | * IT | * System"
  goods_software: "Abonnemang | Licens | Webbhotell | Domännamn | Supportavtal | Systemutveckling"
  names_consulting: "* Konsult | * Redovisning | Advokatfirman * | * Åkeri | * Fastigheter | * Revision"
  goods_consulting: "Konsultarvode | Utbildning | Löpande bokföring | Bokslut | Milersättning | Projektledning |
    Lokalhyra | Restid"
  names_building: "* Bygg | * El | * VVS | * Måleri | * Entreprenad | * Bilservice"
  goods_building: "Arbete | Servicebil | Montering | Förbrukningsmaterial | Framkörning | Däckskifte | Bortforsling"
  names_wholesale: "* Sverige | * Handel | * Grossist | * Industri | * Tryckeri | * Maskin"
  goods_wholesale: "Papper | Skruv | Kabel | Bildskärm | Handskar | Kartong | Filter | Kontorsstol | Kuvert | Packtejp |
    Kullager | Etiketter | Toner"
  names_hotel: "Hotell *"
  goods_hotel: "Logi | Frukost"
  names_energy: "* Energi"
  goods_energy: "El [kWh] | Värme [kWh] | Vatten [m³] | Fast avgift | Elöverföring [kWh] | Energiskatt [kWh]"
  names_telecom: "* Tele"
  goods_telecom: "Bredband | Samtal"
  names_restaurant: "Restaurang *"
  goods_restaurant: "Dagens lunch | Öl | Lax | Köttbullar | Räkmacka | Husets vin | Läsk"
  names_cafe: "* Konditori"
  goods_cafe: "Kaffe | Kanelbulle"
  names_grocery: "* Livs"
  goods_grocery: "Mjölk | Äpplen [kg] | Ost | Knäckebröd | Ägg | Filmjölk | Smör"
  names_shop: "Apotek *"
  goods_shop: "Batterier | Tröja"
  names_fuel: "* Bensin"
  goods_fuel: "Bensin [l] | Diesel [l] | E85 [l] | Tvätt"
  names_transit: "Taxi *"
  goods_transit: "Resa | Biljett"

  tables_energy: "Mätarställningar ; Mätare = {~=########} ; Föregående = {=1####} ; Aktuell = {=2####} ; Förbrukning =
    {=%##}"
  tables_telecom: "Samtalsspecifikation ; Datum = {past} ; Nummer = {phones} ; Längd = {=0#:3#} ; Belopp = {charge}"
  tables_account: "Övriga obetalda fakturor ; Dokument = {references} ; Datum = {past} ; Saldo = {other_sum}"

local:
  rates: "25 12 6"
  tax_names: "Moms"
  money: "# kr | # SEK | SEK #"
  numbers: "1 234,56 | 1234,56 | 1234.56"
  dates: "yyyy-MM-dd | yyyy-MM-dd | d MMMM yyyy"
  till_dates: "yyyy-MM-dd | yy-MM-dd | dd/MM/yyyy"
  towns: "{=%## ##} {city}"
  legal_forms: "* AB | * AB | * HB | * Aktiebolag | AB * | * KB | * AB (publ) | * i {city} AB"
  banks: "Swedbank | SEB"
  phones: "0{=%-### ## ##}"
  domains: ".se"
  country_names: "Sverige"
  premises: "Box {=%##}"
  registry: "Org.nr = {~=556###-####} | Organisationsnummer = {~=556###-####} | Org. nr = {~=559###-####}"
  accounts: "Bankgiro = {~=###-####} | Plusgiro = {~=## ## ##-#} | Bg = {~=####-####}"
  vat_masks: "SE############"
  iban_accounts: "5000000005##########"

countries:
  SE:
    share: 3.5
    currency: SEK
    price_level: 9
    layouts: {letter: 6, modern: 3, ledger: 2}
    chances: {footer: 3, rounding: 0.4, totals_in_a_row: 0.45, iban: 0.5, number_in_title: 0.1}
