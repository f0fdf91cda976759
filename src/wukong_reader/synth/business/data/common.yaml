# What all languages share. A list is one string with " | " between its entries, the commonest first.
# A language or a country may replace any list.

# `prices` bound a unit's price, and `reduced_share` of the items bear a reduced rate of tax.
trades:
  software: {kind: invoice, share: 18, category: services, prices: [4, 900], quantities: single, most_items: 5}
  consulting: {kind: invoice, share: 24, category: services, prices: [35, 2500], quantities: time, most_items: 6}
  building: {kind: invoice, share: 18, category: services, prices: [8, 900], quantities: time, most_items: 9, reduced_share: 0.08}
  wholesale: {kind: invoice, share: 30, category: supplies, prices: [0.5, 900], quantities: goods, most_items: 10, reduced_share: 0.1}
  grocer: {words: grocery, kind: invoice, share: 10, category: groceries, prices: [0.8, 60], quantities: goods, most_items: 12, reduced_share: 0.65}
  hotel: {kind: hotel_bill, share: 1, category: travel, prices: [6, 260], quantities: few, most_items: 9, reduced_share: 0.6}
  energy: {kind: utility_bill, share: 1, category: utilities, prices: [2, 70], quantities: single, most_items: 5}
  telecom: {kind: utility_bill, share: 1, category: utilities, prices: [1, 60], quantities: few, most_items: 7}
  restaurant: {kind: receipt, share: 27, category: meals, prices: [2.5, 28], quantities: few, most_items: 9, reduced_share: 0.5}
  cafe: {kind: receipt, share: 23, category: meals, prices: [1.2, 11], quantities: few, most_items: 5, reduced_share: 0.6}
  grocery: {kind: receipt, share: 16, category: groceries, prices: [0.4, 12], quantities: few, most_items: 16, reduced_share: 0.65}
  shop: {kind: receipt, share: 19, category: supplies, prices: [1, 90], quantities: few, most_items: 7, reduced_share: 0.06}
  fuel: {kind: receipt, share: 6, category: travel, prices: [1.5, 14], quantities: few, most_items: 2}
  transit: {kind: receipt, share: 9, category: travel, prices: [2, 60], quantities: few, most_items: 2, reduced_share: 0.5}

# The share of senders with each habit, unless their country gives another.
chances: {cash_discount: 0.05, customer_vat_id: 0.3, fiscal_lines: 0.25, footer: 0.5, gross_column: 0.1, iban: 0.92, in_words: 0,
  legal_form: 0.78, legal_name_on_till: 0.22, letter_paper: 0.02, net_is_subtotal: 0.35, number_in_title: 0.35, payment_slip: 0.05,
  return_address: 0.15, rounding: 0.02, service_charge: 0.04, sign_in_cells: 0.4, sole_trader: 0.1, split_tax: 0, tax_free: 0.1,
  tax_free_till: 0.06, tax_included: 0.95, tax_table: 0.25, till_tax_table: 0.55, tip: 0.06, totals_in_a_row: 0.1, twelve_hours: 0.02,
  vat_id: 0.88, whole_amounts: 0.025, withholding: 0}

# What a country has unless it says otherwise.
local:
  iban_accounts: ""
  vat_masks: ""
  people: "{first} {last}"
  cities: "{place}"
  streets: "{road} {=%#} | {road} {=%} | {road} {=%##}"
  towns: "{=%####} {city}"
  numbers: "1.234,56 | 1.234,56 | 1234,56 | 1 234,56"
  money: "# € | # € | # EUR | € # | #€ | EUR # | €#"
  dates: "dd/MM/yyyy | dd/MM/yyyy | d MMMM yyyy | dd/MM/yy | dd-MM-yyyy | dd.MM.yyyy | d MMM yyyy | d/M/yyyy"
  till_dates: "dd/MM/yyyy | dd/MM/yy | dd-MM-yyyy | dd.MM.yyyy | dd-MM-yy | d MMM yyyy | yyyy-MM-dd"
  negatives: "-# | -# | -# | -# | -# | #-"
  fiscal: "ID = {=^^^^^^^^-^^^^-^^^^} | S/N = {~=??########} | Sig. = {=@@@@@@@@@@@@@@@@@@@@@@@@} | Trans. = {=######} | Z = {=####}"

lists:
  # The heads of first pages. " / " parts the rows, " ; " the columns, and spaces the parts that a column stacks.
  # "." is empty, and a row that starts with "^" is centred. `facts` is a list of keys and values, `strip` has its keys in
  # a row above the values, and `run` has them in running lines. A head has one or two of these three.
  heads_modern: "supplier ; title facts / customer ; ship | logo supplier ; title facts / customer ; ship | logo ; title / supplier ; facts / customer ; ship |
    logo ; supplier / title / customer ; facts | title ; logo / facts / supplier ; customer | title facts ; logo / seller ; buyer |
    supplier ; title / customer ; ship ; facts | supplier ; logo / title / customer ; facts | logo supplier ; title summary / customer ; facts |
    title ; supplier / customer ; facts ; summary | logo ; supplier / ship ; customer / title / strip | supplier ; title strip / customer ; ship / strip |
    supplier ; title facts / customer ; ship / strip | ^ banner / ^ title / customer ; facts | title ; logo / customer ; facts ; supplier |
    supplier / title / facts / customer | logo ; contact / title / customer ; facts | logo ; title / customer ; facts |
    title facts ; supplier / customer ; summary | title ; logo / buyer ; seller / facts ; facts | customer ; supplier / title / strip"
  heads_letter: ". ; logo / window ; facts / title | . ; logo / window ; supplier / title / strip | . ; supplier / window ; facts / title |
    . ; logo / window ; contact facts / title | ^ banner / window ; facts / title | banner / window ; . / . ; dateline / title / run |
    logo ; supplier / window ; . / title ; facts | . ; logo / window ; . / title / facts ; facts | supplier ; logo / window ; title facts |
    . ; logo / window ; supplier / . ; dateline / title / facts | supplier ; . / . ; window / facts ; dateline / title |
    logo ; . / supplier ; window / title / facts | logo supplier ; title / facts ; window | logo ; title facts / ship ; window / facts |
    supplier / window / dateline / title / facts | logo ; title / . ; window / strip"
  heads_ledger: "supplier ; title strip / ship ; customer / strip | logo supplier ; customer / title / strip | supplier ; title / . ; customer / strip |
    supplier ; customer / title ; dateline / strip | logo ; title facts / contact ; customer / strip | ^ banner / title strip ; customer |
    supplier ; title strip / facts ; customer | logo ; title strip / ship ; customer / facts | banner / ship ; customer / ^ title / strip |
    ^ title / supplier ; facts / buyer ; ship / strip | logo ; supplier / title facts ; customer"
  heads_parties: "logo ; title facts / seller ; buyer | . ; facts / ^ title / seller ; buyer | title / facts / seller ; buyer |
    logo ; facts / buyer ; seller / ^ title | seller ; title facts / buyer ; ship | ^ title / run / seller ; buyer / facts |
    logo ; dateline / ^ title / seller ; buyer / strip | title ; facts / seller ; buyer ; ship | title / facts / seller / buyer"
  heads_typewritten: "^ banner / . ; dateline / customer ; facts / ^ title | ^ banner / ^ title / customer ; facts | supplier ; title facts / customer ; ship / strip |
    ^ banner / dateline / customer / ^ title / facts | banner / . ; dateline facts / customer | ^ supplier / ^ dateline / customer ; facts"
  # A sender keeps only some of the columns of its order.
  column_orders: "position code date description other quantity unit price discount rate amount tax gross |
    position code description other quantity unit price discount amount rate tax gross |
    position date quantity unit code description other price discount rate amount tax gross |
    position date description code other price quantity unit discount rate tax amount gross |
    date position code description unit quantity price discount rate tax amount gross | position description date rate price discount quantity unit amount tax gross"
  hotel_columns: "date description code amount credit | date description quantity price rate amount | quantity description date price amount rate"
  tax_columns: "rate net tax total | rate net tax | rate tax net total | rate total net tax | net rate tax |
    rate total tax | net rate tax total | rate net total tax | net tax rate | rate tax net | total rate net tax"
  # " / " parts the lines of a till's item. `times` is "2 x 1,50", and `count` is a quantity before the name.
  dining_items: "count description amount | count description amount | description amount / times | count description price amount |
    description quantity price amount | description / times amount | times / description amount | description quantity amount"
  shop_items: "description amount / times | description / times amount | code description amount / times | description quantity price amount |
    description / code quantity price amount | times / description amount | count description amount | code quantity price amount / description"
  other_cells: "{=####} | {=%###.##.##} | {=??} | {=%.#} | {=########} | {=??##} | {=%#}/{=2#} | {=L#####} |
    {=%#.##.#} | {=?-##}"
  rate_codes: "A B C | 1 2 3 | B A C | 2 1 3 | a b c | T F N | V1 V2 V3 | SR ZR ES | S Z E | T1 T2 T0 | C1 C2 C3 |
    01 02 03 | H L N | S R Z | A C D | (1) (2) (3)"
  company_cores: "{last} | {last} | {last} | {Coined} | {Coined} | {Coined} | {Coined} | {coined} |
    {Brand_heads}{brand_tails} | {Brand_heads}{Brand_tails} | {Brand_heads} {Brand_tails} | {Brand_heads} |
    {last} & {last} | {last}-{last} | {=???} | {=???} | {=?&?} | {=?.} {last} | {first} {last} | {city} | {Word} |
    {Word} | {Coined} {Word} | {coined}{domains} | {Coined}{=%#} | {Syllables}{brand_tails} | {=???} {last} |
    {Coined} {city} | {last} + {last} | {last}, {last} & {last} | {=??} {Brand_tails} | {=?.?.} {last} | {=?.?.?.} |
    {Brand_heads}{=%#} | {Brand_heads}-{Brand_tails} | {Brand_heads} {Word} | {Coined} & {Coined} | {Coined}-{Coined} |
    {last} {city} | {=??}{brand_tails} | {Coined} {=????} | {=??}-{Coined} | {Coined} Europe | {Coined} Global |
    e{Coined} | my{Coined} | {Coined} 360"
  shop_cores: "{last} | {last} | {first} | {Coined} | {Coined} | {Word} | {Word} {Word} | {city} |
    {Brand_heads} {Brand_tails} | {world_names} | {first} & {first} | {=???} | {Coined} {=%#} | {last}'s | {first}'s |
    {Syllables}{syllables} | {first} {last} | {last} & Co | {Word} & {Word} | {=%#} {Word} |
    {Brand_heads}{brand_tails} | {Coined} Express | {=?&?} | {Coined} {city}"
  coined: "{syllables}{endings} | {syllables}{middles}{endings} | {syllables}{syllables}"
  syllables: "al | am | ar | av | bel | ber | bio | bra | cal | cen | con | cor | dal | dex | dom | el | en | fer |
    fin | flo | gal | gen | gra | hel | in | kal | kor | lan | lex | lum | mar | med | mon | nav | nex | nor | nov |
    om | pal | per | pri | quan | ren | riv | san | sil | sol | syn | tec | tor | tri | val | ver | wel | zen | ac |
    ad | ag | ap | ash | bal | bor | bru | cam | cas | cre | del | dra | dur | ek | fal | fab | gor | hal | hor | il |
    jan | jov | kin | kra | lin | lor | mak | mer | mil | ned | oc | ol | pan | pol | ral | rom | sab | sel | stra |
    tal | tem | ul | van | vik | vol | wes | yal | zor"
  middles: "a | e | i | o | u | an | en | er | ov | it | ar | el"
  endings: "a | o | ia | io | ix | ex | on | is | us | um | ra | ta | va | ica | eo | ora | ento | ify | ly | tec |
    tron | com | net | mat | sys | max | co | os | ar | en | el | ant | ent | ium | ika | ino | ito | aro | una | ova |
    era | alis | ware | line | plan | dat | med | pro | flex | tex | lux | via | go | oo"
  brand_heads: "blue | red | green | bright | north | west | silver | iron | oak | star | sun | sky | cloud | data |
    smart | prime | rapid | clear | euro | inter | trans | pro | alpha | delta | apex | atlas | summit | nova | terra |
    aqua | eco | metro | urban | pixel | global | united | falcon | royal | city | golden | amber | anchor | arrow |
    beacon | cedar | coast | copper | crown | crystal | eagle | east | elm | first | fox | granite | harbour | horizon |
    lake | lion | maple | meadow | moon | multi | omni | orbit | pacific | pine | polar | quantum | river | south |
    stone | swift | true | ultra | valley | vector | vista | white | wild | willow"
  brand_tails: "line | point | works | soft | tech | link | wave | field | bridge | gate | stone | view | base | box |
    hub | labs | flow | way | port | land | craft | media | pack | house | leaf | peak | bay | brook | care | core |
    crest | dale | desk | edge | forge | form | grid | grove | haven | hill | logic | mark | mill | mind | nest | path |
    rock | scape | shift | side | source | spring | stack | star | stream | trade | vale | ware | wise | wood | yard"
  world_names: "Bella Napoli | Da {first} | La Piazza | Sakura | Lotus | Saigon | Taj Palace | Akropolis | El Sombrero |
    Bosporus | Mama {first} | Toscana | Casa {first} | Chez {first} | Bellevue | Golden Dragon | Little Hanoi |
    Bangkok Garden | Seoul Kitchen | Maharaja | Himalaya | La Cantina | El Patio | Santorini | Marrakesh | Anatolia |
    Le Bistro | Dolce Vita | Il Forno | San Marco | Portofino | Tokyo Bowl | Jade Garden | Havana | Olympia | Beirut |
    Buena Vista | Aloha | Kyoto | Roma"
  mail_addresses: "info@{domain} | info@{domain} | {mailboxes}@{domain} | {mailboxes}@{domain} | {user}@gmail.com"
  sizes: "{=%}00g | {=%}50 ml | {=%} kg | {=%}L | {=%#} cm | {=%#}x{=%#} | XL | {=%#} mm | A4 | M{=%}x{=%}0 | {=%#}V |
    {=%},5 l | {=%}.5L | {=%##} g | {=%}x{=%}00ml | {=%#} oz | {=%} TB | {=%##} GB | {=%#}W | DN{=%}0 | Ø {=%#} |
    {=%##}/{=%}5 R1{=%} | {=%}x{=%}.5 mm² | {=%#}00x{=%}00 mm | 1/2 in | 3/4 | S | M | XXL | A3 | {=%} m | {=%}00 mg |
    RAL {=%0##} | {=%}0 x {=%}0 cm"
  goods_variants: "{Coined} * | * {sizes} | {Coined} * {=??-###} | *, {word}, {sizes} |
    {Coined} {Word} {=%#}0 * {sizes} | * - {Word} {word} {word} | {Word} {word} {sizes} | * {=??####} | * ({sizes}) |
    {=???} * {sizes} {word} | * {Coined} {=?%##}, {sizes} | {Coined} {Coined} {=%##?} |
    * {sizes}, {word} {word}, {=??-##} | {Brand_heads}{brand_tails} * {=%###}"
  service_variants: "* {month} | * ({day} - {later}) | * - {Word} {word} | * {year} | {Coined} * | * {=??-####} |
    {Word} {word} {word} | *, {word} {word} {word} {word} {word} {word} | * {day} | * {day} - {later} |
    *: {Word} {word} {word} | * - {people} | * {place} | * ({coined}{domains}) | * #{=%####} |
    {Coined} {Brand_tails} - * | * - {month}"
  till_variants: "* {Word} | {Coined} * | * {sizes} | {Word} {word} | {=???} * | {Coined} {Word} | * {=%#} | * XL |
    {Brand_heads} * | * {=####}"
  item_codes: "{=#####} | {=######} | {=%###} | {=??-####} | {=???###} | {=%##.###} | {=###-###-##} | {=40###########} |
    {=%##} | {=??.###.##} | {=?-####} | {=???-??-##} | {=########} | {=####-?} | {=##.####} | {=87###########} |
    {=?##?###} | {=000###}"
  invoice_numbers: "{=%####} | {=%#####} | {prefix}-{=####} | {year}-{=####} | {prefix}{=######} | {=%###} |
    {prefix}-{year}-{=####} | {=%#######} | {year}{=####} | {prefix}{year}{=####} | {=%##} | {=00####} | {year}/{=###} |
    {=%########} | {prefix}{yy}{mm}-{=####} | {prefix}/{year}/{=#####} | {=%##}/{year} | {yy}-{=#####} |
    {series}-{=#####} | {=%#########} | {year}{mm}{dd}-{=##} | {=^^^^^^^^}-{=000%} | {=%#} | {=%##-#######} |
    {prefix} {=%####} | {series}/{yy}-{next}/{=###} | {=@@@@@@@@} | {prefix}{yy}{=#####} | {prefix}-{=######} |
    {=%#}/{mm}/{year} | {prefix} {=%##}/{mm}/{year} | {yy}/{=####} | {year}.{=####} | {prefix}{year}-{=###} |
    {=%##}-{yy} | {prefix}_{year}_{=####} | {=0000####} | {series}{yy}-{=######} | {year}-{mm}-{=###} |
    {=%###########} | {=%#}-{=#####}-{=#####} | {=%##}/{=?} | {prefix} {year}/{=%##} | {=?}-{=%###} |
    {=000%}-{=0000####} | {=%##}-{=%}-{=%} | {series}-{=??}-{year}-{=######} | {=%###} {=####} {=##} | {yy}{mm}{=####} |
    {=00%}"
  till_numbers: "{=%###} | {=%####} | {=%#####} | {=%##} | {=00####} | {=####-####} | {series}{=########} |
    {=%#}/{=%####} | {=?##}-{=######} | {=%#} | {=####}/{=###}/{=##} | {yy}{mm}{dd}{=######} | {=?}{=#####} |
    {=%}-{=%####} | {series}/{=######} | {=%##########} | {year}/{=#####}"
  order_numbers: "{=%####} | {=%#####} | {=45########} | PO-{=%###} | {=%###} | {year}-{=####} | {=??}-{=#####} |
    {=%#######} | {=###-#######} | {=?#######} | PO{=######} | {=%########} | {=###-#######-#######} | {=??########} |
    {=%###}/{year} | {=0000#####} | {=?????????} | {=%###-##} | {=???-####-##} | {=P##-####}"
  references: "{=%#####} | {=%####} | {=%#######} | {=??-#####} | {=?#####} | {=20##-####} | {=%##/####} |
    {=%#########} | {=%##} | {=000#####} | {=??########} | {=%#.###.###} | {=%### #### ##} | {=???-###} | {=%###} |
    {=?-##-####}"
  card_numbers: "************{=####} | XXXXXXXXXXXX{=####} | **** {=####} | XXXX XXXX XXXX {=####} |
    {=4#####}******{=####} | xxxx-{=####} | ...{=####} | #### {=####} | *{=####}"
  cards: "VISA | Visa | Mastercard | MASTERCARD | Maestro | AMEX | Visa Debit | Debit Mastercard | V PAY |
    American Express | Discover | UnionPay | VISA CREDIT | MC | Visa Contactless | JCB | Diners | Apple Pay |
    Google Pay"
  providers: "PayPal | Stripe | Adyen | SumUp | Worldline | Klarna | {Coined}Pay | Mollie | Square | Nexi | Braintree |
    {Coined} Payments"
  programs: "{Coined} | {Coined}Soft | {Coined} ERP | www.{coined}.com"
  carriers: "DHL | UPS | FedEx | DPD | GLS | {Coined} Express | TNT | Schenker | {last} Transport | {Coined} Cargo |
    {Coined} Logistics"
  terminal_facts: "AID = A000000{=00##0#0} | TID = {=########} | MID = {=###########} | TVR = {=00000#8000} |
    RRN = {=############} | PAN = {card_numbers} | TSI = {=E800} | ATC = {=00^^} | ARQC = {=^^^^^^^^^^^^^^^^} |
    STAN = {=######} | Batch = {=000###} | ARC = 00 | TC = {=^^^^^^^^^^^^^^^^} | CVM = {=1F0#0#} | PSN = {=0#} |
    IAD = {=0601^^^^^^^^^^} | POS = {=####} | Seq = {=####}"
  till_lines: "{date} {time} {=#### ## #### ###} | {=#### ### ######} {date} {time} | {time} {date} {first} {=%##} |
    {date_again} {time} #{=%###} | {date} {time} {=###} {=##} {=####} | {=####}/{=###}/{=###} {date} {time} |
    #{=%###} {date} {time} {first} | {date} {time} | *{=####} {=####}/{=###} {date_again} {time}"
  top_marks: "{=%##} | {=%#} | #{=%##} | {people} | {=?%#}"
  name_lines: "{name} | {name} | {name} | {name} | {name} | {name} | {name} | {name} {city} | {name} #{~=%###} | *** {name} ***"
  separators: ",  |  -  |  ·  |  •  |  –  |     "
  colons: ": | : | : | : | : | : | : |  :"
  month_patterns: "LLLL yyyy"
  iban: "IBAN"
  bic: "BIC | BIC | SWIFT | BIC/SWIFT | SWIFT-BIC | SWIFT/BIC | Swift | BIC-Code | SWIFT Code | B.I.C."
  fax: "Fax | Fax. | F | Telefax | FAX"
  mail: "E-Mail | Email | E-mail | Mail | E | e-mail | eMail"
  web: "Web | Internet | Website | W | URL | Homepage"
  foreign_numbers: "1,234.56 | 1234.56 | 1.234,56 | 1 234.56"
  foreign_dates: "yyyy-MM-dd | dd/MM/yyyy | d MMM yyyy | MMM d, yyyy | dd-MM-yyyy | dd.MM.yyyy | yyyy/MM/dd |
    dd-MMM-yyyy | MMMM d, yyyy | d MMMM yyyy | dd-MMM-yy"
  money_USD: "USD # | # USD | US$#"
  money_EUR: "€# | # € | EUR # | # EUR"
  money_GBP: "£# | GBP #"
  money_CHF: "CHF # | # CHF"
  money_AED: "AED # | # AED"
  money_DKK: "DKK # | # DKK"
  money_NOK: "NOK # | # NOK"
  money_CZK: "# CZK | # Kč | CZK #"
  money_SEK: "SEK # | # SEK"
  money_PLN: "# PLN | PLN #"
  money_CAD: "CAD # | CA$# | C$#"
  money_AUD: "AUD # | A$#"
  money_HKD: "HKD # | HK$#"
  money_SGD: "SGD # | S$#"
  incoterms: "EXW | FCA | DAP | DDP | CIF | FOB | CPT"
