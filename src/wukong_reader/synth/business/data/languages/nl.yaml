# Dutch. The notation is explained in docs/papers/business-documents.md.

wording:
  title_invoice: "Factuur | Factuur | Factuur | Factuur | Factuur | Verkoopfactuur | Nota | Declaratie |
    Voorschotfactuur | Eindafrekening | Termijnfactuur"
  title_credit_note: "Creditnota | Creditfactuur"
  title_receipt: "Kassabon | Rekening | Bon | Kasticket | Btw-bon | Kwitantie"
  title_lines: "{title} {number} | {title} nr. {number} | {title} {number} van {date} | {title}: {number} |
    {title} nr. {number} d.d. {date} | {title} #{number}"

  invoice_number: "Factuurnummer | Factuurnr. | Factuur nr. | Factuur | Factuur nummer | Notanummer | Fact.nr. |
    Documentnummer | Factuurnr | Factuur nr | Fact. nr | Factuur-nr. | Factuur no. | Factuur # | Nr. factuur |
    Nummer factuur | Notanr. | Declaratienummer | Documentnr. | Ons factuurnummer | Faktuurnummer"
  credit_number: "Creditnotanummer | Creditnota nr. | Creditnotanr. | Creditfactuurnummer | Creditnummer"
  bare_number: "Nummer | Nr."
  date: "Factuurdatum | Datum | Datum factuur | Notadatum | Documentdatum | Factuur datum | Fact.datum | Fact. dat. |
    Factuurdat. | Datum van uitgifte | Uitgiftedatum | Declaratiedatum | Dagtekening | Gefactureerd op | Opgemaakt op |
    Datum nota | Doc.datum | Faktuurdatum"
  due_date: "Vervaldatum | Te betalen voor | Uiterste betaaldatum | Vervalt op | Betalen vóór | Vervaldag |
    Verval datum | Vervaldat. | Vervaldatum factuur | Betalen voor | Te betalen vóór | Uiterlijk betalen op |
    Te voldoen voor | Betaalbaar tot | Uiterste betalingsdatum | Betaling uiterlijk | Graag betalen voor | Vervalt"
  order_number: "Ordernummer | Bestelnummer | Uw order | Ordernr. | Order nr. | Order | Bestelnr. | Bestelling |
    Uw bestelling | Uw ordernummer | Uw ordernr. | Inkoopordernummer | Inkooporder | PO-nummer | Bestelbon |
    Bestelbonnr. | Opdrachtnummer | Uw bestelnummer"
  customer_number: "Klantnummer | Debiteurnummer | Klantnr. | Klant nr. | Klantcode | Klant-ID | Uw klantnummer |
    Debiteurnr. | Debiteurennummer | Deb.nr. | Debiteur | Debiteurcode | Relatienummer | Relatienr. | Cliëntnummer"

  other_date: "Leverdatum | Orderdatum | Afleverdatum | Leveringsdatum | Besteldatum | Verzenddatum | Pakbondatum |
    Offertedatum | Ingangsdatum | Afdrukdatum | Geleverd op | Datum prestatie"
  other_id: "Referentie | Pakbon | Contractnummer | Betalingskenmerk | Project | Uw referentie | Onze ref. |
    Uw kenmerk | Pakbonnr. | Leveringsbon | Offertenummer | Werkbon | Dossiernummer | Kostenplaats |
    Machtigingskenmerk | Zendingsnr. | Projectnr."
  contact_person: "Contactpersoon | Behandeld door | Verkoper | Vertegenwoordiger"
  terms: "Betalingstermijn | Betalingsconditie | Betalingsvoorwaarden | Betaaltermijn"
  terms_values: "{days} dagen | Binnen {days} dagen | {days} dagen netto | {days} dagen na factuurdatum | Contant"
  method: "Betaalwijze"
  methods: "iDEAL | Overboeking | Automatische incasso | Bancontact | Domiciliëring | Op rekening | {providers}"
  period: "Periode | Factuurperiode | Verbruiksperiode | Leveringsperiode"
  currency: "Valuta"
  customer_vat_id: "Uw btw-nummer | Uw btw-nr. | Btw-nr. klant | BTW-nummer afnemer | Btw-nummer debiteur | Uw btw-id |
    Klant BTW nr."

  facts_invoice: "Verzending = {carriers}"
  facts_hotel_bill: "Kamer = {=%##} | Aankomst = {arrival} | Vertrek = {same_day}"
  facts_utility_bill: "Meternummer = {references} | EAN-code = {=8716##############} |
    Leveringsadres = {customer_address} | Einddatum contract = {future}"
  facts_credit_note: "Betreft factuur = {references}"
  datelines: "{city}, {date} | {date} | Datum: {date}"
  page_numbers: "Pagina {n} van {m}"

  supplier: "Van | Leverancier | Verkoper | Afzender | Factuur van | Verkocht door | Opdrachtnemer | Dienstverlener |
    Onze gegevens | Crediteur"
  customer: "Factuuradres | Aan | Klant | Factuur aan | Factureren aan | Gefactureerd aan | Facturatieadres |
    Klantgegevens | Debiteur | Afnemer | Opdrachtgever | Koper | Factuur voor"
  ship_to: "Afleveradres | Leveradres | Verzendadres | Bezorgadres | Leveren aan | Werkadres"
  remit_to: "Begunstigde"
  attention: "T.a.v. {people} | Crediteurenadministratie | Afd. Financiën | {people}"
  honorifics: "Dhr. | Mevr."
  name: "Naam"
  address: "Adres"
  phone: "Tel. | T | Telefoon | Tel | Mobiel | GSM"
  vat_id: "BTW-nummer | BTW nr. | Btw-id | BTW | Btw-nummer | Btw-nr. | BTW-nr | Btw nr | BTWnr. |
    Btw-identificatienummer | BTW ID | Ons btw-nummer | B.T.W. nr. | Omzetbelastingnummer | OB-nummer | Btw nummer"

  slogans: "Sinds {=19##}"
  officers: "Gevestigd te {city} | Ingeschreven bij de KvK te {city} | {brand} is een handelsnaam van {supplier} |
    Onderdeel van {other_company} | Zaakvoerder: {~people}"
  mailboxes: "administratie"
  bank_heading: "Bankgegevens | Betaalgegevens | Bankrelatie | Betaalinformatie"
  bank: "Bank"
  account_holder: "T.n.v. | Ten name van | Rekeninghouder"
  iban: "IBAN | IBAN | IBAN | IBAN | IBAN | IBAN | IBAN | IBAN | IBAN-nummer | IBAN nr. | Rekeningnummer | Bankrekening
    | Rek.nr. | IBAN-rekening | Bank (IBAN)"

  col_position: "Nr."
  col_code: "Artikelnr. | Art.nr. | Artikelcode | Code | Artikelnummer"
  col_date: "Datum"
  col_description: "Omschrijving | Beschrijving | Product | Artikel | Dienst | Artikelomschrijving | Werkzaamheden |
    Specificatie | Productnaam | Benaming"
  col_other: "Gewicht"
  col_quantity: "Aantal | Uren | Hoeveelheid | Stuks | Aant. | Geleverd | Hoev. | Aantal uren | Verbruik"
  col_unit: "Eenheid"
  col_price: "Prijs | Prijs per stuk | Tarief | Stukprijs | Eenheidsprijs | Prijs excl. | Prijs p/st | Prijs/eenheid |
    Uurtarief | Nettoprijs | Eenh.prijs | à | Stuksprijs"
  col_discount: "Korting"
  col_rate: "BTW | BTW % | Btw-tarief | % btw | Btw-code"
  col_amount: "Bedrag | Totaal | Bedrag excl. btw | Totaal excl. | Nettobedrag | Regeltotaal | Subtotaal | Totaalprijs |
    Netto | Bedrag excl."
  col_tax: "BTW-bedrag | Btw | Bedrag btw"
  col_gross: "Incl. btw | Totaal incl. | Bedrag incl. btw"
  col_credit: "Betaald"

  units_count: "st | stuks"
  units_time: "uur"
  details: "Van {day} t/m {later} | {Word} {word} {word}"
  sections: "Pakbon {references}"
  carried: "Transport"
  sum: "Totaal"

  subtotal: "Subtotaal | Sub-totaal | Totaal artikelen | Tussentotaal | Goederenbedrag"
  net: "Totaal excl. BTW | Bedrag excl. btw | Netto | Subtotaal excl. btw | Totaal exclusief btw | Nettobedrag |
    Totaal netto | Totaal ex. btw | Totaal excl. | Excl. btw | Exclusief BTW | Netto totaal | Totaal zonder btw |
    Maatstaf van heffing | Belastbaar bedrag | Totaalbedrag excl. btw | Subtotaal (excl. btw) | Netto factuurbedrag"
  tax: "BTW {rate} | {rate} btw | BTW {rate} over {base} | Btw ({rate}) | Btw | Btw-bedrag {rate} |
    {rate} btw over {base} | Omzetbelasting {rate} | B.T.W. {rate} | BTW {rate} op {base} | Bij: {rate} btw"
  tax_total: "Totaal BTW | Btw-bedrag | BTW | Btw totaal | Totaal btw-bedrag | Omzetbelasting | Bedrag btw |
    Totale btw | Verschuldigde btw"
  tax_included: "Waarvan BTW {rate} | Inclusief {rate} btw | Incl. btw {rate} | Btw inbegrepen | Waarvan btw"
  tax_base: "Grondslag | Excl. | Netto | Excl. btw | Basis | Maatstaf | Btw-grondslag | Bedrag excl. | Over |
    Belastbaar"
  table_rate: "Btw % | BTW | Tarief | Btw-tarief | %"
  table_tax: "Btw | Btw-bedrag | BTW | Bedrag btw"
  table_gross: "Totaal | Incl. | Incl. btw | Bruto"
  unused_boxes: "Korting | Vracht | Emballage | Orderkosten"
  total: "Totaal | Totaal incl. BTW | Factuurbedrag | Totaalbedrag | Totaal factuur | Eindtotaal |
    Totaal inclusief btw | Bedrag incl. btw | Factuurtotaal | Totaal factuurbedrag | Totaal incl. |
    Totaalbedrag incl. btw | Totaal (incl. btw) | Eindbedrag | Totaal met btw | Notabedrag | Algemeen totaal |
    Totaal btw inbegrepen | Totaal deze factuur"
  payable: "Te betalen | Totaal te voldoen | Totaal te betalen | Te voldoen | Te betalen bedrag | Door u te betalen |
    Verschuldigd bedrag | Totaal verschuldigd | Te voldoen bedrag | Over te maken | U betaalt | Te betalen incl. btw"
  balance: "Nog te betalen | Openstaand | Openstaand bedrag | Nog te voldoen | Restant | Saldo | Resterend bedrag"
  paid: "Reeds betaald | Betaald | Aanbetaling | Reeds voldaan | Voorschot | Vooruitbetaald | Af: aanbetaling"

  discount: "Korting | Factuurkorting | Actiekorting | Kortingscode | Klantkorting"
  shipping: "Verzendkosten | Vrachtkosten | Bezorgkosten | Porto | Transportkosten"
  surcharge: "Statiegeld | Administratiekosten | Toeslag | Emballage | Brandstoftoeslag | Leeggoed"
  service: "Service"
  rounding: "Afronding"
  tip: "Fooi"
  previous_balance: "Vorig saldo | Saldo vorige factuur | Beginsaldo | Achterstallig bedrag"
  new_charges: "Deze factuur"
  converted: "Tegenwaarde"

  intros: "Geachte heer/mevrouw, | Hierbij brengen wij u in rekening: |
    Hierbij ontvangt u factuur {number} van {date}. | Betreft: {Word} {word} |
    Voor de periode {start} t/m {end} berekenen wij:"
  order_sentences: "Uw bestelling {order} van {past} | Volgens uw opdracht {order} | Order {order} d.d. {past}"
  pay_sentences: "Gelieve {due} voor {due_date} over te maken op {iban} t.n.v. {supplier}. |
    Betaling binnen {days} dagen o.v.v. {number}. | Wij verzoeken u {due} uiterlijk {due_date} te voldoen. |
    Graag betalen vóór {due_date} onder vermelding van factuurnummer {number}. | Deze factuur vervalt op {due_date}. |
    Maak {due} binnen {days} dagen over naar {iban}. |
    Het totaalbedrag van {total} zien wij graag voor {due_date} tegemoet. |
    Te storten op rekening {iban} (BIC {bic}) tegen {due_date}. | Betalingstermijn {days} dagen, vervaldatum {due_date}"
  paid_sentences: "Betaald via {providers}. | Deze factuur is al voldaan. | Wij ontvingen {paid_sum} op {same_day}."
  debit_sentences: "Incasso rond {due_date} van {customer_iban}. |
    Wij schrijven {due} omstreeks {due_date} af van {customer_iban}. |
    Het bedrag wordt op {due_date} automatisch geïncasseerd."
  credit_sentences: "U ontvangt {total} terug. | Wij verrekenen {total} met uw volgende factuur."
  discount_terms: "Betalingskorting: {discounted} | Bij betaling voor {soon} mag u {saving} aftrekken."
  tax_free_notes: "BTW verlegd | Vrijgesteld van btw | Intracommunautaire levering, 0% btw |
    Kleineondernemersregeling van toepassing"

  notes: "Bedankt voor uw bestelling. | Vragen? Mail naar {mail} | Uw volgende factuur ontvangt u rond {future}. |
    Gratis verzending vanaf {fee} | Garantie tot {future}"
  legal: "Onze algemene voorwaarden zijn van toepassing. |
    Goederen blijven eigendom van {supplier} tot volledige betaling. | Klachten binnen 8 dagen schriftelijk melden. |
    Bij te late betaling rekenen wij wettelijke rente en {fee} incassokosten. |
    Onze voorwaarden zijn gedeponeerd bij de rechtbank te {city}."
  closings: "Met vriendelijke groet,"
  made_by: "Gemaakt met {programs}"
  slip_headings: "Overschrijving"
  stamps: "ONTVANGEN / {soon}"
  prefixes: "F | VF"
  credit_prefixes: "CN"

  till_total: "Totaal | Te betalen | Totaalbedrag | Totaal incl. btw | Eindtotaal | Te voldoen"
  till_date: "Datum"
  time: "Tijd"
  till_amount: "Bedrag"
  till_description: "Omschrijving"
  till_quantity: "Aantal"
  till_price: "Prijs"
  till_code: "Art"
  receipt_number: "Bonnr | Bonnummer | Bon | Ticketnr. | Transactie | Kassabon nr."
  cash: "Contant | Contant betaald | Ontvangen | Cash | Kontant"
  change: "Wisselgeld | Terug | Retour | Teruggave"
  card: "PIN | Pinnen | Bankpas | Creditcard | Bancontact"
  item_count: "Artikelen"

  till_facts: "Kassa = {=%}"
  till_notes: "Graag tot ziens | Bedankt namens {brand} | Ruilen binnen 14 dagen"
  card_notes: "Kopie kaarthouder"
  card_facts: "Kaart = {card_numbers}"
  welcomes: "Welkom bij"
  branches: "Filiaal {place}"
  modifiers: "met mayo"
  facts_dining: "Tafel = {=%#}"
  facts_fuel: "Pomp = {=%}"
  facts_ticket: "Inrit = {earlier}"

  names_software: "* ICT | * Automatisering | * Internetdiensten"
  goods_software: "Abonnement | Hosting | Domeinnaam | Licentie | Onderhoudscontract | Systeembeheer"
  names_consulting: "* Advies | * Advocaten | Administratiekantoor * | * Accountants | * Transport | Adviesbureau *"
  goods_consulting: "Advies | Werkzaamheden | Honorarium | Reiskosten | Jaarrekening | Salarisadministratie | Huur |
    Vertaling | Ontwerp"
  names_building: "Bouwbedrijf * | Installatiebedrijf * | Autobedrijf * | * Schilderwerken | Aannemersbedrijf *"
  goods_building: "Arbeidsloon | Voorrijkosten | Montage | Klein materiaal | APK-keuring | Onderhoud cv-ketel |
    Afvoer puin"
  names_wholesale: "* Groothandel | * Nederland | Handelsonderneming * | * Techniek | Drukkerij * | * Verpakkingen"
  goods_wholesale: "Papier | Kabel | Schroeven | Monitor | Handschoenen | Doos | Toner | Lamp | Bureaustoel |
    Enveloppen | Verpakkingstape | Oliefilter | Etiketten | Kogellager"
  names_hotel: "Hotel *"
  goods_hotel: "Overnachting | Ontbijt | Toeristenbelasting | Parkeergarage"
  names_energy: "* Energie"
  goods_energy: "Stroom [kWh] | Gas [m³] | Water [m³] | Vastrecht"
  names_telecom: "* Telecom"
  goods_telecom: "Internet | Belkosten"
  names_restaurant: "Eetcafé *"
  goods_restaurant: "Biefstuk | Pils | Soep | Saté | Bitterballen | Huiswijn | Dagschotel"
  names_cafe: "Bakkerij *"
  goods_cafe: "Koffie | Friet"
  names_grocery: "* Supermarkt"
  goods_grocery: "Melk | Appels [kg] | Kaas | Volkorenbrood | Eieren | Hagelslag | Gehakt"
  names_shop: "Drogisterij *"
  goods_shop: "Sokken | Shampoo"
  names_fuel: "Tankstation *"
  goods_fuel: "Euro 95 [L] | Diesel [L] | LPG [L] | Wassen"
  names_transit: "* Parkeren"
  goods_transit: "Parkeren | Dagkaart"

  tables_energy: "Meterstanden ; Meter = {~=########} ; Beginstand = {=1####} ; Eindstand = {=2####} ; Verbruik =
    {=%##}"
  tables_telecom: "Gespreksspecificatie ; Datum = {past} ; Nummer = {phones} ; Duur = {=0#:3#} ; Kosten = {charge}"
  tables_account: "Overige openstaande posten ; Document = {references} ; Datum = {past} ; Saldo = {other_sum}"

local:
  rates: "21 9 | 21 6"
  tax_names: "BTW"
  money: "€ # | €# | EUR #"
  dates: "dd-MM-yyyy | d MMMM yyyy | d-M-yyyy | dd/MM/yyyy"
  towns: "{=%### ??} {city}"
  legal_forms: "* B.V. | * BV | * V.O.F. | * N.V. | * B.V. i.o. | * vof | * NV | * C.V. | * Holding B.V."
  banks: "Rabobank | ING"
  phones: "0{=%#-#######}"
  domains: ".nl"
  country_names: "Nederland"
  premises: "Postbus {=%##}"
  registry: "KvK = {~=########} | KvK-nummer = {~=########} | K.v.K. nr. = {~=########} |
    Handelsregister = {~=########}"
  accounts: "Rekening = {~=##.##.##.###}"

countries:
  NL:
    share: 4
    currency: EUR
    layouts: {letter: 5, modern: 5}
    local:
      vat_masks: "NL############ | NL####.##.###.###"
      iban_accounts: "INGB000####### | RABO0#########"
  BE:
    share: 1
    currency: EUR
    layouts: {letter: 4, modern: 4, ledger: 2}
    local:
      towns: "{=%###} {city}"
      domains: ".be"
      country_names: "België"
      registry: "RPR = {city}"
      vat_masks: "BE ####.###.### | BE##########"
      iban_accounts: "001####### | 363#######"
