# German. The notation is explained in docs/papers/business-documents.md.

wording:
  title_invoice: "Rechnung | Rechnung | Rechnung | Schlussrechnung | Honorarrechnung | Abrechnung | Faktura"
  title_credit_note: "Gutschrift | Rechnungskorrektur | Stornorechnung"
  title_receipt: "Rechnung | Quittung | Kassenbon | Beleg | Kassenbeleg"
  title_lines: "{title} Nr. {number} | {title} {number} | {title} Nr. {number} vom {date} | {title} Nr.: {number} |
    {title} {number} vom {date} | Ihre {title} {number}"

  invoice_number: "Rechnungsnummer | Rechnungs-Nr. | Rechnungsnr. | Rechnung Nr. | Belegnummer | Rechnung | Rechn.-Nr. |
    Beleg-Nr. | Re.-Nr. | Rg.-Nr. | Belegnr. | Dokumentnummer | Rechnungsnr | Rechnung-Nr. | Rechnungs Nr. | RE-Nr. |
    Rech.-Nr. | Rg.Nr. | Faktura-Nr. | Fakturanummer | Rechnung # | Unsere Rechnungsnr. | Rechnungs-Nummer"
  credit_number: "Gutschriftsnummer | Gutschrift Nr. | Belegnummer | Gutschrift-Nr. | Gutschriftsnr. |
    Korrekturbeleg-Nr. | Storno-Nr."
  bare_number: "Nummer | Nr."
  date: "Datum | Rechnungsdatum | Rechnungsdatum | Belegdatum | Ausstellungsdatum | Re.-Datum | Rechnungs-/Lieferdatum |
    vom | Rechn.-Datum | Rg.-Datum | Rechnungs-Datum | Rechnung vom | Datum der Rechnung | Fakturadatum |
    Ausgestellt am | Beleg-Datum | Rech.-Dat. | Dokumentdatum"
  due_date: "Fällig am | Fälligkeitsdatum | Zahlbar bis | Fälligkeit | Zahlungsziel | Fällig | Zahlungstermin |
    Fällig bis | Zahlbar bis zum | Zu zahlen bis | Zahlung bis | Nettofälligkeit | Netto fällig am | Zahlungsfrist |
    Zahlbar ohne Abzug bis | Fälligkeitstag | Zahlbar bis spätestens"
  order_number: "Bestellnummer | Auftragsnummer | Ihre Bestellung | Bestell-Nr. | Auftrags-Nr. | Auftrag |
    Ihre Bestellnr. | Bestellnr. | Best.-Nr. | Bestellung | Bestellung Nr. | Ihre Bestellnummer | Ihr Auftrag |
    Auftragsnr. | Auftr.-Nr. | Ihre Auftragsnr. | Kundenbestellnr."
  customer_number: "Kundennummer | Kunden-Nr. | Kundennr. | Kd.-Nr. | Debitor | Ihre Kundennummer | Kd-Nr. | KdNr. |
    Kunde Nr. | Kundenkonto | Debitorennummer | Debitoren-Nr. | Kunden-ID | Mandanten-Nr."

  other_date: "Lieferdatum | Leistungsdatum | Bestelldatum | Auftragsdatum | Versanddatum | Druckdatum | Liefertermin |
    Lieferscheindatum | Geliefert am | Leistungstag | Angebotsdatum | Vertragsbeginn | Skontodatum"
  other_id: "Lieferschein-Nr. | Ihr Zeichen | Vertragsnummer | Projekt | Referenz | Angebot | Lieferanten-Nr. |
    Lieferschein | LS-Nr. | Unser Zeichen | Angebots-Nr. | Kostenstelle | Mandatsreferenz | Sendungsnummer |
    Aktenzeichen | Kommission | Leitweg-ID"
  contact_person: "Ansprechpartner | Bearbeiter | Sachbearbeiter"
  terms: "Zahlungsbedingungen | Konditionen"
  terms_values: "{days} Tage netto | sofort ohne Abzug | 10 Tage 2% Skonto, {days} Tage netto | innert {days} Tagen |
    rein netto"
  method: "Zahlungsart | Zahlweise"
  methods: "Überweisung | Lastschrift | Vorkasse | {providers}"
  period: "Leistungszeitraum | Abrechnungszeitraum"
  currency: "Währung"
  customer_vat_id: "Ihre USt-IdNr. | USt-ID Kunde | Ihre UID | USt-IdNr. des Kunden | UID-Nr. Empfänger | Ihre USt-ID |
    Kunden-UID"

  facts_invoice: "Versandart = {carriers} | Lieferbedingung = frei Haus | Kennzeichen = {=?-?? ###}"
  facts_hotel_bill: "Zimmer = {=%##} | Anreise = {arrival} | Abreise = {same_day} | Gast = {people} |
    Reservierung = {references}"
  facts_utility_bill: "Zählernummer = {references} | Vertragskonto = {references} | Zeitraum = {start} bis {end} |
    Vertragsende = {future}"
  facts_credit_note: "Zu Rechnung = {references} vom {past} | Ursprungsbeleg = {references}"
  datelines: "{city}, {date} | {city}, den {date} | {date} | Datum: {date}"
  page_numbers: "Seite {n} von {m} | Seite {n}/{m} | Seite: {n}"

  supplier: "Verkäufer | Rechnungssteller | Lieferant | Von | Aussteller | Leistungserbringer | Auftragnehmer |
    Absender | Verkauft von"
  customer: "Rechnungsadresse | Rechnungsempfänger | Kunde | Käufer | Rechnung an | Rechnungsanschrift | Auftraggeber |
    Leistungsempfänger | Besteller | An | Kundenanschrift"
  ship_to: "Lieferadresse | Lieferanschrift | Warenempfänger"
  remit_to: "Zahlungsempfänger | Zahlbar an"
  attention: "z. Hd. {people} | Herrn {people} | Buchhaltung | Frau {people}"
  honorifics: "Herr | Frau | Herrn"
  name: "Name | Firma"
  address: "Anschrift | Adresse"
  phone: "Tel. | Telefon | Fon | T"
  vat_id: "USt-IdNr. | USt-ID | USt.-IdNr. | UID | Umsatzsteuer-ID | USt-Ident-Nr. | Ust.ID-Nr. | UID-Nr. | USt-IdNr |
    USt-ID-Nr. | UStID | USt.-Id. | Umsatzsteuer-Identifikationsnummer | Unsere USt-IdNr. | UID-Nummer |
    USt-Identnummer"

  slogans: "Meisterbetrieb seit {=19##} | Beratung · Verkauf · Service | Ein Unternehmen der {other_company}"
  officers: "Geschäftsführer: {~people} | Sitz: {city} | Inhaber: {~people} | Amtsgericht {city} |
    Komplementärin: {other_company} | Vorstand: {~people} | Registergericht: {city} | Sitz der Gesellschaft: {city} |
    Aufsichtsratsvorsitz: {~people}"
  iban: "IBAN | IBAN | IBAN | IBAN | IBAN | IBAN | IBAN | IBAN | IBAN-Nr. | Konto (IBAN) | IBAN-Nummer | Unsere IBAN"
  mailboxes: "kontakt | buchhaltung | service | office"
  bank_heading: "Bankverbindung | Unsere Bankdaten"
  bank: "Bank | Kreditinstitut"
  account_holder: "Kontoinhaber | Empfänger"

  col_position: "Pos. | Pos | Nr. | Position"
  col_code: "Art.-Nr. | Artikelnummer | Artikel | Artikelnr."
  col_date: "Datum"
  col_description: "Bezeichnung | Beschreibung | Artikel | Leistung | Artikelbezeichnung | Produkt | Text |
    Leistungsbeschreibung | Artikel / Leistung | Warenbezeichnung | Tätigkeit"
  col_other: "PE | Gewicht"
  col_quantity: "Menge | Anzahl | Anz. | Stück | Std. | Liefermenge | Stk. | Stunden | Geliefert | Verbrauch"
  col_unit: "Einheit | ME | Einh."
  col_price: "Einzelpreis | Preis | E-Preis | Stückpreis | Preis/Einheit | EP | Nettopreis | Satz | Einzelpr. |
    Preis/ME | Einzel netto | Stundensatz | Einheitspreis | Preis je Einheit"
  col_discount: "Rabatt | Rab. %"
  col_rate: "{tax} | {tax} % | Satz | Steuersatz"
  col_amount: "Gesamtpreis | Betrag | Gesamt | Summe | G-Preis | Netto | Wert | Gesamt netto | Nettobetrag |
    Ges.-Preis | GP | Positionswert | Nettowert | Total"
  col_tax: "{tax} | Steuer | {tax}-Betrag"
  col_gross: "Brutto | Gesamt brutto"
  col_credit: "Zahlung | Haben"

  units_count: "Stk. | Stück | St | Pck. | m"
  units_time: "Std. | h | Tage | pauschal"
  details: "Zeitraum: {day} - {later} | Seriennr. {references} | {Word} {word} {word} {word} |
    gemäß Angebot vom {day} | Größe {sizes}"
  sections: "Material | Arbeitsleistung | Monatliche Kosten | Lieferschein {references}"
  carried: "Übertrag"
  sum: "Summe | Gesamt"

  subtotal: "Zwischensumme | Warenwert | Summe Positionen | Summe"
  net: "Nettobetrag | Summe netto | Gesamt netto | Netto | Nettosumme | Zwischensumme (netto) | Gesamtbetrag netto |
    Total exkl. {tax} | Nettoumsatz | Netto-Summe | Warenwert netto | Summe ohne {tax} | Nettowert | Gesamtsumme netto |
    Rechnungsbetrag netto | Netto gesamt | Total netto | Betrag ohne {tax} | Steuerpflichtiger Betrag |
    Summe exkl. {tax} | Entgelt"
  tax: "zzgl. {rate} {tax} | {tax} {rate} | {rate} {tax} | Umsatzsteuer {rate} | {tax} ({rate}) |
    {rate} {tax} auf {base} | + {tax} {rate} | Mehrwertsteuer | zzgl. {tax} {rate} | zuzüglich {rate} {tax} |
    {tax} {rate} von {base} | Mehrwertsteuer {rate} | gesetzl. {tax} {rate} | {rate} {tax} aus {base}"
  tax_total: "{tax} gesamt | Umsatzsteuer | Steuerbetrag | {tax} | Summe {tax} | {tax}-Betrag | Mehrwertsteuer |
    Gesamtsteuer | Total {tax} | Steuer gesamt | Umsatzsteuerbetrag"
  tax_included: "inkl. {rate} {tax} | enthaltene {tax} {rate} | davon {tax} | enth. {tax} {rate}"
  tax_base: "Netto | Nettobetrag | Basis | Nettowert | Bemessungsgrundlage | Nettoumsatz"
  table_rate: "{tax} | {tax} % | Steuersatz | {tax}-Satz | Satz | %"
  table_tax: "{tax} | {tax}-Betrag | Steuer | Steuerbetrag | Umsatzsteuer"
  table_gross: "Brutto | Bruttobetrag | Gesamt | Summe | Endbetrag"
  unused_boxes: "Fracht | Verpackung | Rabatt | Nebenkosten | Steuerfrei"
  total: "Gesamtbetrag | Rechnungsbetrag | Gesamtsumme | Bruttobetrag | Endbetrag | Summe brutto | Gesamt |
    Rechnungssumme | Total | Endsumme | Gesamt inkl. {tax} | Rechnungsendbetrag | Gesamtbetrag brutto | Brutto |
    Rechnungstotal | Gesamtpreis | Bruttosumme | Rechnungsbetrag brutto | Summe inkl. {tax} | Total inkl. {tax} |
    Gesamt brutto | Totalbetrag | Rechnungswert brutto"
  payable: "Zu zahlen | Zahlbetrag | Zu zahlender Betrag | Rechnungsbetrag | Fälliger Betrag | Zahlungsbetrag |
    Überweisungsbetrag | Gesamt zu zahlen | Zu bezahlen | Zahlbar | Forderungsbetrag | Bitte zahlen Sie"
  balance: "Offener Betrag | Restbetrag | Noch zu zahlen | Saldo | Restforderung | Verbleibender Betrag | Noch offen |
    Restzahlung"
  paid: "Bereits bezahlt | Anzahlung | abzgl. Zahlung | Bezahlt | Geleistete Abschläge | Zahlungseingang |
    abzgl. Anzahlung | Akontozahlung"

  discount: "Rabatt | Nachlass | Gutschein"
  shipping: "Versandkosten | Fracht | Porto und Verpackung"
  surcharge: "Zuschlag | Pfand | Gebühr | Mindermengenzuschlag | Bearbeitungsgebühr | Mautzuschlag"
  service: "Service"
  rounding: "Rundung"
  tip: "Trinkgeld | Tip"
  previous_balance: "Saldovortrag | Letzte Rechnung | Alter Saldo | Offen aus Vormonat | Rückstand"
  new_charges: "Aktueller Rechnungsbetrag"
  converted: "Gegenwert"

  intros: "Sehr geehrte Damen und Herren, | Für unsere Leistungen berechnen wir: | Wir lieferten Ihnen am {past}: |
    Betreff: {Word} {word} | Wir erlauben uns, wie folgt abzurechnen: |
    Anbei erhalten Sie die Rechnung {number} vom {date}."
  order_sentences: "Ihre Bestellung {order} vom {past} | Auftrag Nr. {order} | Gemäß Ihrem Auftrag {order} vom {past} |
    Lieferung zu Bestellung Nr. {order}"
  pay_sentences: "Bitte überweisen Sie {due} bis zum {due_date}. | Zahlbar ohne Abzug bis {due_date}. |
    Der Betrag ist am {due_date} fällig. | Zahlbar binnen {days} Tagen. |
    Bitte geben Sie die Rechnungsnummer {number} an. | Bitte zahlen Sie auf das Konto {iban}. |
    Der Gesamtbetrag von {total} ist bis spätestens {due_date} zu zahlen. | {days} Tage netto (bis {due_date}) |
    Wir bitten um Ausgleich bis {due_date}. | Bitte überweisen Sie {due} unter Angabe von {number} auf {iban}. |
    Zahlbar innerhalb von {days} Tagen, also bis {due_date}. | Ohne Abzug bis {due_date}: {due} |
    Zahlbar sofort nach Erhalt."
  paid_sentences: "Betrag per {providers} erhalten. | Bezahlt am {same_day}: {paid_sum} | Betrag dankend erhalten. |
    Ihre Zahlung über {paid_sum} ist am {same_day} eingegangen."
  debit_sentences: "Wir buchen {due} am {due_date} von Ihrem Konto {customer_iban} ab. |
    Einzug von IBAN {customer_iban}, Mandat {references}. |
    Der Betrag von {due} wird zum {due_date} per SEPA-Lastschrift eingezogen."
  credit_sentences: "Wir erstatten Ihnen {total}."
  discount_terms: "Bei Zahlung bis {soon} 2% Skonto: {discounted} | Bis {soon} dürfen Sie {saving} Skonto abziehen. |
    Skontobetrag {saving}, Zahlbetrag mit Skonto {discounted}"
  tax_free_notes: "Gemäß § 19 UStG wird keine Umsatzsteuer berechnet. | Steuerfreie innergemeinschaftliche Lieferung. |
    Steuerschuldnerschaft des Leistungsempfängers | Steuerfreie Ausfuhrlieferung"

  notes: "Wir danken für Ihr Vertrauen. | Das Leistungsdatum entspricht dem Rechnungsdatum. |
    Enthaltene Lohnkosten: {part} | Rückfragen bitte an {mail}"
  legal: "Die Ware bleibt bis zur Bezahlung Eigentum der {supplier}. | Es gelten unsere AGB. |
    Gerichtsstand ist {city}. | Je Mahnung berechnen wir {fee}. | Beanstandungen nur innerhalb von 8 Tagen. |
    Bei Verzug berechnen wir die gesetzlichen Zinsen. | Die Forderung ist an die {other_company} abgetreten. |
    Diese Rechnung ist zwei Jahre aufzubewahren."
  closings: "Mit freundlichen Grüßen | Freundliche Grüße"
  made_by: "Erstellt mit {programs}"
  slip_headings: "Zahlteil | SEPA-Überweisung"
  stamps: "EINGEGANGEN / {soon} | GEBUCHT / {references}"
  prefixes: "RE | R | RG | AR"
  credit_prefixes: "GS | G | RK"

  till_total: "Summe | SUMME | Total | Gesamt | zu zahlen | Gesamtbetrag | Gesamtsumme | Endsumme | Betrag"
  till_date: "Datum"
  time: "Uhrzeit | Zeit"
  till_amount: "Betrag | Summe"
  till_description: "Artikel"
  till_quantity: "Anz | Menge"
  till_price: "Preis"
  till_code: "Nr."
  receipt_number: "Bon-Nr. | Beleg-Nr. | Rechnung Nr. | Bon | Bonnummer | Belegnummer | Quittung Nr. | Rechnungsnr."
  cash: "Bar | Gegeben | Gegeben Bar | Barzahlung | Bargeld | Erhalten"
  change: "Rückgeld | Zurück | Wechselgeld | Retourgeld | Rückgeld Bar"
  card: "Kartenzahlung | EC-Karte | girocard | Kreditkarte"
  item_count: "Posten | Anzahl Artikel"

  till_facts: "Kasse = {=%} | Filiale = {~=####} | Es bediente Sie = {first} | Bediener = {=%#}"
  till_notes: "Vielen Dank für Ihren Einkauf | Auf Wiedersehen! | Umtausch nur mit Kassenbon | Mo-Sa 8:00 - 20:00 Uhr |
    Ihr {brand} Team | Sie sparen heute {part} | Gutschein gültig bis {future} | Preise inklusive Bedienung"
  card_notes: "Kundenbeleg | Zahlung erfolgt"
  card_facts: "Terminal-ID = {=########} | Karte = {cards} | Trace-Nr. = {=######} | Kartennr. = {card_numbers} |
    gültig bis = {=0%/2#}"
  welcomes: "Willkommen bei"
  branches: "Inh. {~people} | {other_company} | Filiale {place}"
  modifiers: "ohne Zwiebeln | groß | + Käse"
  facts_dining: "Tisch = {=%#} | Kellner = {first} | Gäste = {=%}"
  facts_fuel: "Säule = {=%} | km-Stand = {=%####}"
  facts_ticket: "Einfahrt = {same_day} {earlier} | Von = {place} | Gültig bis = {soon}"

  names_software: "* Software | * IT-Systeme | * Digital"
  goods_software: "Webhosting | Lizenzgebühr | Wartungsvertrag | Domain | Support | Programmierung"
  names_consulting: "* Consulting | Kanzlei * | * & Partner | Ingenieurbüro * | Spedition * | * Werbeagentur |
    Steuerberatung * | Praxis * | * Logistik | * Verlag | * Leasing | * Immobilien"
  goods_consulting: "Beratung | Projektleitung | Gestaltung | Finanzbuchhaltung | Reisekosten | Schulung | Transport |
    Miete | Lohnabrechnung | Übersetzung | Behandlung | Honorar | Leasingrate | Anzeige | Gutachten"
  names_building: "Elektro * | * Bau | * Haustechnik | Autohaus * | Malerbetrieb * | Schreinerei * | * Bedachungen |
    * Sanitär & Heizung"
  goods_building: "Arbeitszeit Monteur | Anfahrt | Kleinmaterial | Inspektion | Wände streichen | Entsorgung |
    Gesellenstunde | Heizungswartung | Gerüststellung | Fliesen verlegen | Ölwechsel"
  names_wholesale: "* Handel | * Bürobedarf | * Technik | * Deutschland | * Maschinenbau | * Großhandel | Druckerei * |
    * Vertrieb | * Werkzeuge"
  goods_wholesale: "Kopierpapier | Toner schwarz | Bürostuhl | Netzwerkkabel | Schrauben verzinkt | Dichtung |
    Ölfilter | Handschuhe | Notebook | Ordner | Kugellager | Etiketten | Netzteil | Kartonage | Bremsscheibe |
    Reiniger | Kupferrohr"
  names_hotel: "Hotel * | Gasthof *"
  goods_hotel: "Übernachtung | Frühstück | Kurtaxe | Tiefgarage | Minibar"
  names_energy: "Stadtwerke * | * Energie"
  goods_energy: "Arbeitspreis [kWh] | Erdgas [kWh] | Wasser [m³] | Grundpreis | Messstellenbetrieb"
  names_telecom: "* Telekom | * Mobilfunk"
  goods_telecom: "Grundgebühr | Internet Flat | Verbindungen Ausland | Routermiete"
  names_restaurant: "Restaurant * | Gasthaus * | Pizzeria * | Brauhaus *"
  goods_restaurant: "Schnitzel | Pils 0,5l | Apfelschorle | Pizza Salami | Gem. Salat | Tagessuppe | Mineralwasser |
    Rumpsteak | Weizen 0,5 | Espresso | Currywurst | Lasagne | Riesling 0,2 | Ente kross | Burger"
  names_cafe: "Bäckerei * | Café * | * Imbiss"
  goods_cafe: "Cappuccino | Brötchen | Pommes | Cola 0,4l | Brezel | Käsekuchen | Döner"
  names_grocery: "* Markt | * Feinkost | Getränke *"
  goods_grocery: "Vollmilch | Bananen [kg] | Butter | Gouda | Eier | Nudeln | Salami | Tomaten | Schokolade"
  names_shop: "*-Apotheke | * Baumarkt | Modehaus * | Drogerie *"
  goods_shop: "Duschgel | Batterien | Socken | Zahnpasta | Tabletten | Dübel"
  names_fuel: "* Tankstelle"
  goods_fuel: "Super E10 [l] | Diesel [l] | Super [l] | Autowäsche | Kaffee"
  names_transit: "Parkhaus * | Taxi * | Kino *"
  goods_transit: "Parkgebühr | Fahrpreis | Einzelticket | Eintritt"

  tables_energy: "Zählerstände ; Zähler = {~=########} ; Stand alt = {=1####} ; Stand neu = {=2####} ; Verbrauch =
    {=%##}"
  tables_telecom: "Einzelverbindungsnachweis ; Datum = {past} ; Zielrufnummer = {phones} ; Dauer = {=0#:3#} ; Betrag =
    {charge}"
  tables_account: "Weitere offene Posten ; Beleg = {references} ; Datum = {past} ; Offen = {other_sum}"

local:
  rates: "19 7 | 19 7 | 19 7 | 19 7 | 16 5"
  tax_names: "MwSt. | USt. | MwSt | USt | MWST"
  dates: "dd.MM.yyyy | dd.MM.yyyy | dd.MM.yyyy | dd.MM.yy | d. MMMM yyyy | d.M.yyyy"
  till_dates: "dd.MM.yyyy | dd.MM.yy | d.M.yyyy | dd/MM/yyyy"
  legal_forms: "* GmbH | * GmbH | * GmbH | * GmbH & Co. KG | * AG | * KG | * e.K. | * GbR | * UG (haftungsbeschränkt) |
    * OHG | * SE | * eG | * GmbH & Co. OHG"
  banks: "Sparkasse {city} | Volksbank {city} eG | Commerzbank AG | Postbank | Raiffeisenbank"
  phones: "0{=%##} {=######} | +49 {=%## #####-##} | 0{=%###/#####}"
  domains: ".de | .de | .com"
  country_names: "Deutschland"
  premises: "Gewerbepark {last} | Postfach {=%###}"
  registry: "Steuernummer = {~=###/###/#####} | HRB = {~=%####} | St.-Nr. = {~=##/###/#####}"
  accounts: "Konto = {~=########} ; BLZ = {~=### ### ##}"
  fiscal: "TSE-Start = {timestamp} | TSE-Ende = {timestamp} | Signaturzähler = {=######} | Transaktion = {=#####} |
    Signatur = {=@@@@@@@@@@@@@@@@@@@@@@@@@@} | Seriennr. = {~=^^^^^^^^^^^^^^^^}"

countries:
  DE:
    share: 16
    currency: EUR
    layouts: {letter: 8, modern: 2, parties: 0.7, ledger: 0.7}
    chances: {return_address: 0.8, footer: 1.6, cash_discount: 0.25, customer_vat_id: 0.15, fiscal_lines: 0.55, number_in_title: 0.5}
    local:
      vat_masks: "DE######### | DE######### | DE ### ### ### | DE #########"
      iban_accounts: "%##%0#00##########"
  AT:
    share: 2
    currency: EUR
    layouts: {letter: 8, modern: 2, parties: 0.7, ledger: 0.7}
    chances: {return_address: 0.8, footer: 1.6, cash_discount: 0.25, customer_vat_id: 0.15, fiscal_lines: 0.55, number_in_title: 0.5}
    local:
      rates: "20 10 13"
      towns: "{=%###} {city}"
      domains: ".at"
      country_names: "Österreich"
      registry: "FN = {~=######?}"
      vat_masks: "AT#########"
      iban_accounts: "%###############"
  CH:
    share: 2
    currency: CHF
    layouts: {letter: 8, modern: 2, parties: 0.7, ledger: 0.7}
    chances: {return_address: 0.8, footer: 1.6, cash_discount: 0.25, customer_vat_id: 0.15, fiscal_lines: 0.55, number_in_title: 0.5,
      rounding: 0.6, payment_slip: 0.5}
    local:
      rates: "7.7 2.5 | 8.1 2.6"
      towns: "{=%###} {city}"
      money: "CHF # | Fr. # | # CHF"
      numbers: "1'234.56"
      domains: ".ch"
      legal_forms: "* AG | * GmbH"
      country_names: "Schweiz"
      registry: "Postkonto = {~=##-#####-#}"
      vat_masks: "###-###.###.###"
      iban_accounts: "00%##############"
    wording:
      vat_id: "MWST-Nr. | UID"
