# Italian. The notation is explained in docs/papers/business-documents.md.

wording:
  title_invoice: "Fattura | Fattura accompagnatoria | Parcella | Fattura immediata | Fattura differita |
    Fattura di vendita | Fattura elettronica | Fattura di acconto | Fattura di cortesia"
  title_credit_note: "Nota di credito | Nota di accredito | Nota credito"
  title_receipt: "Documento commerciale | Ricevuta | Scontrino fiscale | Ricevuta fiscale"
  title_lines: "{title} n. {number} del {date} | {title} N. {number} | {title} {number} | {title} nr. {number} |
    {title} n° {number} del {date}"

  invoice_number: "Fattura n. | Numero fattura | N. documento | Numero documento | Nr. fattura | Fattura N° |
    Num. doc. | N. fattura | Documento n. | Fattura numero | N° fattura | Fattura nr. | Fatt. n. | Num. fattura |
    Nr. documento | N. doc. | Numero della fattura | N° documento | Fattura | Doc. n. | Ns. fattura n. | N.ro fattura |
    Nr. doc."
  credit_number: "Nota di credito n. | N. nota di credito | Numero nota credito | N.C. n."
  bare_number: "Numero | N."
  date: "Data | Data fattura | Data documento | Data emissione | del | Data doc. | Emessa il | Data di emissione |
    Data della fattura | Data fatt. | Data del documento | Emesso il | In data | Data di fatturazione | Fattura del |
    Data emiss. | Dt. doc."
  due_date: "Scadenza | Data scadenza | Scadenze | Da pagare entro | Data di scadenza | Scad. | Scadenza pagamento |
    Entro il | Data scad. | Scade il | Pagare entro il | Scadenza fattura | Termine di pagamento | Da saldare entro il |
    Pagamento entro | Scadenza rata | Con scadenza il | Data limite di pagamento"
  order_number: "Ordine | N. ordine | Vs. ordine | Ordine n. | Numero ordine | Nr. ordine | Rif. ordine |
    Vostro ordine | Ordine cliente | Ordine di acquisto | N. OdA | Vs. ord. n. | Rif. Vs. ordine | Numero d'ordine |
    Ord. n."
  customer_number: "Cod. cliente | Codice cliente | N. cliente | Numero cliente | Cliente n. | Cod. cli. | ID cliente |
    Conto cliente | Codice utente | Nr. cliente | Vs. codice cliente | Cod. anagrafica"

  other_date: "Data consegna | Data DDT | Data ordine | Data spedizione | Data inizio trasporto | Consegnato il |
    Data ritiro | Stampato il | Data prestazione | Data preventivo"
  other_id: "DDT n. | Riferimento | Contratto | CIG | Codice destinatario | N. DDT | Bolla n. | CUP | Commessa |
    Preventivo n. | Ns. rif. | Vs. rif. | Pratica | Codice SDI | Progressivo invio | N. spedizione | Protocollo"
  contact_person: "Agente"
  terms: "Condizioni | Condizioni di pagamento | Termini di pagamento"
  terms_values: "{days} gg d.f. | {days} gg d.f.f.m. | Rimessa diretta | Vista fattura | {days} giorni fine mese"
  method: "Pagamento | Modalità di pagamento"
  methods: "Bonifico | Ri.Ba. | Bonifico bancario | Addebito SDD | Carta di credito | Contrassegno | Assegno"
  period: "Periodo"
  currency: "Valuta"
  customer_vat_id: "P.IVA cliente | Partita IVA cliente | Vs. P.IVA | Vs. partita IVA | P.I. cliente |
    P.IVA/C.F. cliente | P.IVA committente | P.IVA destinatario"

  facts_invoice: "Vettore = {carriers}"
  facts_hotel_bill: "Camera = {=%##} | Arrivo = {arrival} | Partenza = {same_day}"
  facts_utility_bill: "POD = {references}"
  facts_credit_note: "Rif. fattura = {references}"
  datelines: "{city}, {date}"
  page_numbers: "Pag. {n} di {m}"

  supplier: "Fornitore | Cedente/prestatore | Mittente | Emittente | Venditore | Cedente | Prestatore |
    Dati del fornitore | Emessa da | Venduto da"
  customer: "Spett.le | Cliente | Destinatario | Cessionario/committente | Spettabile | Intestatario | Fatturare a |
    Committente | Dati cliente | Indirizzo di fatturazione | Acquirente | Spett.le ditta | Intestata a | Cessionario"
  ship_to: "Destinazione | Destinazione merce | Luogo di consegna | Indirizzo di spedizione | Destinazione diversa |
    Indirizzo di fornitura"
  remit_to: "Beneficiario"
  attention: "c.a. {people}"
  honorifics: "Sig."
  name: "Denominazione"
  address: "Indirizzo"
  phone: "Tel."
  vat_id: "P.IVA | Partita IVA | P.I. | C.F. e P.IVA | P. IVA | Part. IVA | P.Iva | Partita I.V.A. | P.IVA/C.F. |
    Cod. Fisc. e P. IVA | C.F./P.I. | Identificativo fiscale ai fini IVA | N. partita IVA | PIVA | P.IVA n. | Ns. P.IVA"
  iban: "IBAN | IBAN | IBAN | IBAN | Codice IBAN | Cod. IBAN | Ns. IBAN | Coordinate IBAN | C/C IBAN |
    IBAN beneficiario"

  slogans: "dal {=19##}"
  officers: "Cap. Soc. {capital} i.v. | Sede legale: {address} | Iscritta al Registro Imprese di {city} |
    Soggetta a direzione e coordinamento di {other_company}"
  mailboxes: "amministrazione"
  bank_heading: "Coordinate bancarie"
  bank: "Banca | Banca d'appoggio | Istituto | Ns. banca"
  account_holder: "Intestato a"

  col_position: "N."
  col_code: "Codice | Cod. articolo | Cod. art. | Codice prodotto"
  col_date: "Data"
  col_description: "Descrizione | Prodotto | Articolo | Descrizione dei beni | Prestazione | Descrizione articolo |
    Descrizione merce | Causale | Dettaglio | Servizio | Voce"
  col_other: "Colli"
  col_quantity: "Q.tà | Quantità | Qta | Quant. | Qtà | Q.ta | Pezzi | Ore | Q.tà fatt."
  col_unit: "U.M."
  col_price: "Prezzo | Prezzo unitario | Prezzo unit. | P. unitario | Prezzo un. | Pr. unit. | Prezzo netto |
    Costo unitario | Listino | Valore unitario | Tariffa"
  col_discount: "Sconto | Sc. % | % Sconto | Sconti"
  col_rate: "IVA | Aliquota | % IVA | Aliq. IVA | Cod. IVA | C.I."
  col_amount: "Importo | Totale | Prezzo totale | Imponibile | Importo netto | Totale riga | Valore | Importo totale |
    Totale netto | Ammontare"
  col_tax: "Imposta"
  col_gross: "Totale | Totale ivato | Importo lordo"
  col_credit: "Accrediti"

  units_count: "pz | nr"
  units_time: "ore"
  details: "Dal {day} al {later} | {Word} {word} {word}"
  sections: "DDT {references}"
  carried: "Riporto"
  sum: "Totale"

  subtotal: "Totale merce | Subtotale | Totale parziale | Totale righe | Totale prestazioni | Importo merce |
    Tot. merce"
  net: "Imponibile | Totale imponibile | Totale netto | Netto merce | Base imponibile | Totale IVA esclusa |
    Tot. imponibile | Imponibile IVA | Importo imponibile | Totale senza IVA | Importo netto | Imponibile totale |
    Totale al netto di IVA | Totale (IVA escl.) | Tot. netto | Totale imponibili | Imponibile netto"
  tax: "IVA {rate} | IVA {rate} su {base} | Imposta | IVA | I.V.A. {rate} | IVA al {rate} | IVA ({rate}) |
    Importo IVA {rate} | Imposta {rate} | IVA {rate} su imponibile {base} | Totale IVA {rate} | + IVA {rate}"
  tax_total: "Totale IVA | Totale imposta | IVA | Tot. IVA | Importo IVA | Totale imposte | Totale I.V.A. | Imposta |
    Tot. imposta | IVA totale | Ammontare IVA"
  tax_included: "di cui IVA | di cui IVA {rate} | IVA inclusa {rate} | IVA compresa"
  tax_base: "Imponibile | Imponibile IVA | Base imponibile | Totale imponibile | Netto"
  table_rate: "Aliquota | % IVA | Aliquota IVA | IVA | Cod. IVA | Aliq."
  table_tax: "Imposta | Importo IVA | IVA | Totale imposta | I.V.A."
  table_gross: "Totale | Lordo | Importo lordo | Totale ivato"
  unused_boxes: "Spese trasporto | Spese incasso | Bolli | Sconto | Acconto | Spese varie | Imballo"
  total: "Totale documento | Totale fattura | Totale | Importo totale | Totale IVA inclusa | Tot. documento |
    Totale complessivo | Importo totale documento | Tot. fattura | Totale ivato | Totale con IVA | Totale generale |
    Importo fattura | Totale IVA compresa | Totale (IVA incl.) | Totale euro | Totale della fattura | Totale parcella"
  payable: "Totale da pagare | Netto a pagare | Totale a pagare | Importo da pagare | Da pagare | Totale dovuto |
    Importo dovuto | Netto da pagare | Tot. da pagare | Totale da versare | Importo da saldare"
  balance: "Netto a pagare | Saldo | Residuo da pagare | Saldo dovuto | Da saldare | Importo residuo | Rimanenza"
  paid: "Acconto | Ritenuta d'acconto | Acconto versato | Già pagato | Acconti ricevuti | Caparra | Anticipo |
    Importo pagato"

  discount: "Sconto | Sconto merce | Abbuono | Sconto incondizionato | Buono sconto | Totale sconti"
  shipping: "Spese di trasporto | Spese di spedizione | Trasporto | Spedizione | Spese di consegna"
  surcharge: "Spese incasso | Imposta di bollo | Spese bancarie | Imballo | Spese accessorie | Cauzione"
  service: "Coperto"
  rounding: "Arrotondamento"
  tip: "Mancia"
  previous_balance: "Saldo precedente | Insoluto precedente | Bolletta precedente | Saldo iniziale"
  new_charges: "Totale bolletta"
  converted: "Controvalore"

  intros: "Gentile cliente,"
  order_sentences: "Vs. ordine n. {order} del {past} | Rif. Vs. ordine {order} | Come da ordine n. {order} del {past}"
  pay_sentences: "Da pagare {due} entro il {due_date}. | Pagamento a {days} giorni. |
    Bonifico intestato a {supplier}, IBAN {iban} | Si prega di saldare entro il {due_date}. |
    Scadenze: {due} il {due_date} | Indicare nella causale la fattura n. {number}. | Versare {due} sul conto {iban}. |
    La fattura n. {number} del {date} scade il {due_date}. | Pagamento a {days} giorni con scadenza {due_date}."
  paid_sentences: "Pagato il {same_day} | Fattura saldata, per quietanza. | Ricevuti {paid_sum} in data {same_day}."
  debit_sentences: "Addebito il {due_date} su {customer_iban} | L'importo di {due} sarà addebitato il {due_date}."
  credit_sentences: "A vostro credito {total}"
  discount_terms: "Sconto cassa: {discounted}"
  tax_free_notes: "Operazione esente IVA | Operazione in regime forfettario, L. 190/2014 |
    Inversione contabile, art. 17 DPR 633/72 | Non imponibile art. 41 DL 331/93"

  notes: "Copia di cortesia | Grazie per averci scelto. | Per informazioni: {mail}"
  legal: "Contributo CONAI assolto ove dovuto. | Foro competente: {city}. |
    Documento privo di valenza fiscale: l'originale è disponibile nel cassetto fiscale. |
    In caso di ritardo si applicano gli interessi di mora (D.Lgs. 231/2002). |
    Non si accettano reclami oltre 8 giorni dalla consegna. | La merce resta di proprietà di {supplier} fino al saldo. |
    Dati trattati ai sensi del Reg. UE 2016/679."
  closings: "Cordiali saluti"
  made_by: "Creato con {programs}"
  slip_headings: "Bollettino"
  stamps: "PAGATO / {soon}"
  prefixes: "FT | F"
  credit_prefixes: "NC"

  till_total: "TOTALE COMPLESSIVO | Totale | TOTALE EURO | Totale EUR | Totale da pagare | Tot. complessivo"
  till_date: "Data"
  time: "Ora"
  till_amount: "Importo"
  till_description: "Descrizione"
  till_quantity: "Qtà"
  till_price: "Prezzo"
  till_code: "Cod"
  receipt_number: "Documento N. | Scontrino | Doc. N. | Scontrino n. | Ricevuta n. | Scontr. fisc. n."
  cash: "Contanti | Pagamento contante | Contante | Versato"
  change: "Resto | Resto dovuto | Resto euro"
  card: "Pagamento elettronico | Bancomat | Carta di credito | POS"
  item_count: "Pezzi"

  till_facts: "Cassa = {=%}"
  till_notes: "Arrivederci e grazie | Grazie da {brand} | Conservare lo scontrino"
  card_notes: "COPIA CLIENTE"
  card_facts: "Carta = {card_numbers}"
  welcomes: "Benvenuti da"
  branches: "di {~people}"
  modifiers: "senza glutine"
  facts_dining: "Tavolo = {=%#}"
  facts_fuel: "Pompa = {=%}"
  facts_ticket: "Ingresso = {earlier}"

  names_software: "* Informatica"
  goods_software: "Canone annuale | Licenza | Assistenza tecnica | Rinnovo dominio | Sviluppo software |
    Servizio di backup"
  names_consulting: "Studio * | * & Associati | Studio Legale * | Autotrasporti * | * Servizi"
  goods_consulting: "Consulenza | Onorario | Tenuta contabilità | Elaborazione cedolini | Rimborso spese |
    Corso di formazione | Canone di locazione"
  names_building: "* Impianti | Officina * | Impresa Edile * | * Costruzioni | Carrozzeria * | Termoidraulica *"
  goods_building: "Manodopera | Installazione | Diritto di chiamata | Posa in opera | Tinteggiatura | Tagliando |
    Manutenzione caldaia | Smaltimento"
  names_wholesale: "* Forniture | F.lli * | * Italia | * Distribuzione | * & Figli | Tipografia * | * Ricambi"
  goods_wholesale: "Carta | Viti | Cavo | Monitor | Guanti | Filtro olio | Scatola | Toner | Nastro adesivo |
    Guarnizione | Cuscinetto | Tubo in rame | Interruttore | Detergente | Buste"
  names_hotel: "Albergo *"
  goods_hotel: "Pernottamento | Colazione | Camera doppia | Imposta di soggiorno | Mezza pensione"
  names_energy: "* Energia"
  goods_energy: "Energia [kWh] | Gas [Smc] | Acqua [m³] | Quota fissa"
  names_telecom: "* Telecom"
  goods_telecom: "Abbonamento | Chiamate"
  names_restaurant: "Trattoria * | Ristorante *"
  goods_restaurant: "Pizza | Acqua | Spaghetti | Vino | Antipasto misto | Risotto | Tagliata | Contorno | Tiramisù |
    Birra media"
  names_cafe: "Bar *"
  goods_cafe: "Caffè | Cornetto"
  names_grocery: "Supermercato *"
  goods_grocery: "Latte | Mele [kg] | Pasta | Pane [kg] | Mozzarella | Uova | Prosciutto cotto | Biscotti"
  names_shop: "Farmacia *"
  goods_shop: "Maglia | Pile"
  names_fuel: "* Carburanti"
  goods_fuel: "Gasolio [L] | Benzina [L] | GPL [L] | Lavaggio"
  names_transit: "Parcheggio *"
  goods_transit: "Sosta | Biglietto"

  tables_energy: "Letture e consumi ; Matricola = {~=########} ; Lettura precedente = {=1####} ; Lettura attuale =
    {=2####} ; Consumo = {=%##}"
  tables_telecom: "Dettaglio chiamate ; Data = {past} ; Numero = {phones} ; Durata = {=0#:3#} ; Costo = {charge}"
  tables_account: "Altre partite aperte ; Documento = {references} ; Data = {past} ; Residuo = {other_sum}"

local:
  rates: "22 10 4"
  tax_names: "IVA"
  money: "€ # | # € | EUR #"
  cities: "Milano | Roma | Torino | Bologna | Napoli | Verona | Bari"
  streets: "Via {last}, {=%#} | Corso {last} {=%}"
  legal_forms: "* S.r.l. | * SRL | * S.p.A. | * snc | * Srl | * SpA | * S.r.l.s. | * S.n.c. | * S.a.s. | * Soc. Coop. |
    * S.r.l. a socio unico | * & C. s.a.s."
  banks: "UniCredit | Banca di {city}"
  phones: "0{=%# #######}"
  domains: ".it"
  country_names: "Italia"
  premises: "Zona Industriale"
  registry: "REA = {~=??-######}"
  accounts: "ABI = {~=#####} ; CAB = {~=#####}"
  vat_masks: "########### | IT###########"
  iban_accounts: "?0#########0000########"

countries:
  IT:
    share: 5
    currency: EUR
    layouts: {ledger: 5, modern: 3, parties: 2}
    chances: {customer_vat_id: 0.9, tax_table: 0.6, till_tax_table: 0.1, totals_in_a_row: 0.4}
