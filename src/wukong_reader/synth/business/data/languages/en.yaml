# English. The notation is explained in docs/papers/business-documents.md.

wording:
  title_invoice: "Invoice | Invoice | Tax Invoice | Sales Invoice | Commercial Invoice | Bill | Receipt |
    Original Invoice"
  title_credit_note: "Credit Note | Credit Memo | Tax Credit Note | Credit Invoice"
  title_receipt: "Receipt | Sales Receipt | Tax Invoice | Sale | Cash Bill | Guest Check | Official Receipt"
  title_lines: "{title} {number} | {title} #{number} | {title} No. {number} | {title} # {number} | {title}: {number} |
    {title} {number} of {date} | {title} No. {number} dated {date}"

  invoice_number: "Invoice No. | Invoice Number | Invoice # | Invoice number | Invoice No | Invoice | Invoice# |
    Inv. No. | Invoice ID | Inv # | Bill No. | Document No. | Our Invoice No. | Invoice Ref | Tax Invoice No. |
    Invoice Nr | Invoice reference | Billing ID | Statement No. | Inv No | Receipt number | Invoice Num"
  credit_number: "Credit Note No. | Credit Note Number | Credit Memo # | CN No."
  bare_number: "No. | Number | # | Doc No. | Nº"
  date: "Date | Invoice Date | Invoice date | Date of issue | Issue Date | Dated | Issued | Bill Date | Inv. Date |
    Document Date | Billing Date | Issued on | Date Issued | Statement Date | Date of Invoice | Tax Date | Tax Point |
    Invoiced on | Created | Date paid | Posting Date"
  due_date: "Due Date | Due date | Payment Due | Date due | Due | Payment due date | Due on | Pay by | Due By |
    Payable by | Net Due Date | Please pay by | Payment Due By | Due Dt | Payment deadline | Auto-pay date"
  order_number: "Order No. | PO Number | P.O. # | Order Number | Purchase Order | Order # | Your Order No. | PO |
    Customer PO | P.O. No. | Order ID | Order Ref"
  customer_number: "Customer No. | Account Number | Customer ID | Account No. | Client # | Acct # | Customer Code"

  other_date: "Delivery Date | Order Date | Ship Date | Service Date | Printed | Date Shipped | PO Date |
    Next billing date | Date of supply"
  other_id: "Reference | Delivery Note | Our Ref | Job No. | Contract No. | Tracking # | Project | Quote No. |
    Transaction ID | Packing Slip | Booking No. | Sales Order | Vendor No. | License No. | Case No. | B/L No. |
    Subscription ID | Policy No. | Payment reference | Cost centre"
  contact_person: "Salesperson | Contact | Sales Rep | Prepared by | Account Manager"
  terms: "Terms | Payment Terms"
  terms_values: "Net {days} | {days} days | Due on receipt | 2% 10, Net {days}"
  method: "Payment Method | Payment | Paid by"
  methods: "Bank transfer | Credit Card | Check | ACH | Direct Debit | {providers}"
  period: "Billing Period | Service period | Period"
  currency: "Currency"
  customer_vat_id: "Customer VAT No. | Your VAT No. | Buyer Tax ID"

  facts_invoice: "Ship Via = {carriers} | F.O.B. = {place} | Weight = {=%#.#} kg | Vehicle = {=??## ???} |
    Status = Open | Place of Supply = {place}"
  facts_hotel_bill: "Room No. = {=%##} | Arrival = {arrival} | Departure = {same_day} | Guest = {people} |
    Conf. No. = {references} | Cashier = {first} | Adults = {=%}"
  facts_utility_bill: "Meter No. = {references} | Service address = {customer_address} | Last reading = {start} |
    Next bill = {future} | Plan = {Coined} | Billing period = {start} to {end}"
  facts_credit_note: "Original Invoice = {references} | Against invoice = {references} of {past} |
    RMA No. = {references}"
  datelines: "{date} | {date} | Date: {date} | {city}, {date}"
  page_numbers: "Page {n} of {m} | Page {n} | {n}/{m} | Page: {n} / {m}"

  supplier: "From | Seller | Supplier | Bill From | Sold By | Vendor | Issued by | Service Provider"
  customer: "Bill To | Bill to | Invoice To | Sold To | Customer | Billed To | To | Client | Billing Address | Buyer |
    Invoice Address"
  ship_to: "Ship To | Deliver To | Shipping Address | Consignee | Job Site"
  remit_to: "Remit To | Make checks payable to | Pay to | Please remit payment to"
  attention: "Attn: {people} | {people} | Accounts Payable | c/o {people}"
  honorifics: "Mr | Mrs | Ms. | Dr."
  name: "Name | Company"
  address: "Address"
  phone: "Phone | Tel | Tel. | T | Telephone | Ph"
  vat_id: "VAT No. | VAT Reg No | VAT Number | VAT ID | VAT Registration No. | Tax ID | VAT"

  slogans: "Quality since {=19##} | Sales - Service - Repairs | A division of {other_company} |
    Solutions for your business | {Word} {word} {word}"
  officers: "Director: {~people} | Registered office: {address} | A member of {other_company} |
    {supplier} is a registered company"
  mailboxes: "billing | sales | accounts | hello | support"
  bank_heading: "Bank Details | Payment Details | Wire Instructions | How to pay"
  bank: "Bank | Bank Name"
  account_holder: "Account Name | Beneficiary | Account holder | Payee"

  col_position: "# | No. | Item | Line | S.No"
  col_code: "Item No. | SKU | Code | Part No. | Product Code | Item"
  col_date: "Date"
  col_description: "Description | Description | Item | Product | Item Description | Service | Details | Particulars |
    Description of Goods | Activity | Product / Service | Charges"
  col_other: "Ref | HSN/SAC | B/O | Weight"
  col_quantity: "Qty | Quantity | QTY | Qty. | Hours | Units | Hrs/Qty | Shipped | Qty Shipped"
  col_unit: "Unit | UOM | U/M"
  col_price: "Unit Price | Price | Rate | Unit Cost | Price Each | Unit price | Each | Net Price | Price/Unit | Cost"
  col_discount: "Discount | Disc % | Disc."
  col_rate: "{tax} % | {tax} | {tax} Rate | Rate %"
  col_amount: "Amount | Total | Line Total | Net Amount | Ext. Price | Subtotal | Total Price | Extension | Value |
    Net | Extended"
  col_tax: "{tax} | {tax} Amount | {tax} Amt"
  col_gross: "Gross | Total | Total incl. {tax}"
  col_credit: "Credits | Payments"

  units_count: "ea | pcs | Each | box | unit | pk"
  units_time: "hrs | h | days | ea"
  details: "Period: {day} - {later} | Serial no. {references} | {Word} {word} {word} {word} | As agreed with {people} |
    Size: {sizes} | Delivered {day} | Includes {=%#} {word} {word}, {word} and {word}"
  sections: "Services | Materials | Labour | Monthly charges | Usage | Delivery note {references}"
  carried: "Carried forward | Balance b/f | Page total"
  sum: "Total | Totals"

  subtotal: "Subtotal | Sub Total | Sub-total | SubTotal | Item total | Goods total"
  net: "Net Total | Total excl. {tax} | Net Amount | Total Net | Net | Total before tax | Taxable Amount |
    Amount ex {tax} | Subtotal (excl. {tax}) | Total Net Amount | Net Value | Total without {tax} | Pre-tax Total |
    Untaxed Amount | Net Subtotal | Taxable Value"
  tax: "{tax} {rate} | {tax} | {tax} ({rate}) | {tax} @ {rate} | {rate} {tax} | {tax} {rate} on {base} | {tax} Amount"
  tax_total: "Total {tax} | {tax} | Total Tax | {tax} Total | Taxes"
  tax_included: "Includes {tax} {rate} | {tax} included | Incl. {tax} {rate} | {tax} included in total"
  tax_base: "Net | Taxable | Net Amount | Amount | Base"
  total: "Total | Total | Invoice Total | Grand Total | Total Amount | Total incl. {tax} | Gross Total |
    Total (inc {tax}) | Total Charges | Invoice Amount | Order Total | Total Invoice Value | Total Price | Total Cost |
    Amount | Total for this bill | Total with {tax} | Final Total | Gross Amount | Invoice Value"
  payable: "Amount Due | Total Due | Balance Due | Total Payable | Amount Payable | Please Pay | Total Amount Due |
    Pay this amount"
  balance: "Balance Due | Amount Due | Balance | Outstanding"
  paid: "Amount Paid | Payments | Paid | Less deposit | Payment received | Payments/Credits"

  discount: "Discount | Less discount | Promotion | Coupon"
  shipping: "Shipping | Freight | Delivery | Shipping & Handling | Postage"
  surcharge: "Surcharge | Handling fee | Bag fee | Deposit"
  service: "Service Charge | Service 10%"
  rounding: "Rounding | Round Off | Rounding Adj"
  tip: "Tip | Gratuity"
  previous_balance: "Previous Balance | Last bill | Balance forward"
  new_charges: "Current Charges | Total new charges | This bill"
  converted: "Equivalent | Converted total"

  intros: "Dear Sir or Madam, | For professional services rendered: | Thank you for choosing {brand}. |
    Re: {Word} {word} {word} | We charge you for our delivery of {past}: | Here is your invoice from {supplier}. |
    This invoice covers {start} to {end}. | Please find below our charges for your account."
  order_sentences: "Your order {order} of {past} | Re: Purchase Order #{order}"
  pay_sentences: "Please pay {due} by {due_date}. | Payment is due by {due_date}. | {due} due {due_date} |
    Payable within {days} days. | Please quote invoice {number} with your payment. |
    Make all checks payable to {supplier} | Please transfer {due} to {iban}. |
    The total of {total} is payable on or before {due_date}. | Terms: net {days} days, due {due_date} |
    Kindly remit to {supplier} at {bank}."
  paid_sentences: "Paid in full. Thank you! | {paid_sum} paid on {same_day} by {cards} | Paid via {providers}"
  debit_sentences: "We will collect {due} on {due_date}. | Your account {customer_iban} will be debited. |
    Autopay is on."
  credit_sentences: "{total} will be credited to your account. | This is not a bill."
  discount_terms: "2% discount if paid by {soon}: {discounted}"
  tax_free_notes: "Reverse charge applies. | Exempt from {tax}."

  notes: "Thank you for your business! | Questions? Contact {~people} at {mail} | Late payments incur a fee of {fee}. |
    This is a computer generated invoice. | E. & O.E. | Pay online at {web} | Free delivery on orders over {fee}"
  legal: "Goods remain the property of {supplier} until paid in full. |
    Interest of 1.5% per month is charged on overdue accounts. | Claims must be made within 7 days of receipt. |
    Our terms and conditions apply, see {web}. | Returns are subject to a 15% restocking fee."
  closings: "Sincerely, | Kind regards | For and on behalf of"
  made_by: "Powered by {programs} | Created with {programs}"
  slip_headings: "Remittance Advice | Please detach and return with your payment"
  stamps: "RECEIVED / {soon} | PAID / {soon} / Check {references} | APPROVED / {first} | {=########}"
  prefixes: "INV | IN | I | SI | INV"
  credit_prefixes: "CN | CM | CR"

  till_total: "Total | TOTAL | Total Due | Grand Total | Amount Due | Balance Due | Total Sale | Net Total |
    Total Amount | To Pay | Eat In Total | Total incl. {tax} | Order Total | Total Paid | Total Payable | Check Total |
    Take Out Total | Purchase | Nett Total | Rounded Total | Total Sales | Balance | Amount | Gross Total"
  till_date: "Date | Date/Time | Printed"
  time: "Time"
  till_amount: "Amount | Total | Amt"
  till_description: "Item | Description"
  till_quantity: "Qty"
  till_price: "Price | U/P"
  till_code: "Code"
  receipt_number: "Receipt No | Check # | Receipt # | Invoice No | Trans | Bill No | Chk | Ticket"
  cash: "Cash | Cash Tendered | Tendered | Paid"
  change: "Change | Change Due"
  card: "Card | Credit Card | Debit | Payment | EFTPOS"
  item_count: "Items sold | Total Qty | Item count"

  till_facts: "Cashier = {first} | Store = {~=####} | Reg = {=%} | Member = {references} | Till = {=0%} |
    Operator = {=###}"
  till_notes: "Thank you! | Please come again | Thank you for visiting {brand} | Returns accepted until {future} |
    Keep your receipt | Tell us how we did at {web} | You saved {part} today | Win a {fee} gift card! |
    No refunds without a receipt | Open daily 8am - 10pm | Points balance: {=%##}"
  card_notes: "CUSTOMER COPY | APPROVED | Contactless sale"
  card_facts: "Card = {card_numbers} | Auth Code = {=######} | Card Type = {cards} | Entry = Chip |
    Ref = {references} | Expiry = {=0%/2#}"
  welcomes: "Welcome to | Thank you for shopping at"
  branches: "Store #{~=%###} | {place} Mall | Operated by {other_company} | Manager: {~people} | {Word} & {Word}"
  modifiers: "No onion | Large | + Extra cheese | Oat milk | Medium"
  facts_dining: "Table = {=%#} | Server = {first} | Guests = {=%} | Order Type = Dine In"
  facts_fuel: "Pump = {=%} | Odometer = {=%####}"
  facts_ticket: "Entry = {same_day} {earlier} | From = {place} | Valid until = {soon} | Plate = {=???####} |
    Seat = {=%#?}"

  names_software: "* Software | * Technologies | * Systems | * Cloud | * Digital | * Labs"
  goods_software: "Monthly subscription | Pro plan | Web hosting | Domain renewal | Additional users | Cloud storage |
    Support contract | Software licence | API usage"
  names_consulting: "* Consulting | * & Associates | * Partners | * Design Studio | * Media | * Group | * Logistics |
    * Advertising | * Law Offices | * Accountants | * Engineering | * Research | * Freight | * Marketing |
    * Productions | * Laboratories | * Clinic | * Leasing | * Insurance | * Architects"
  goods_consulting: "Consulting services | Project management | Logo design | Legal fees | Bookkeeping |
    Travel expenses | Training workshop | Advertising campaign | Freight charges | Retainer | Professional fees |
    Photography | Market research | Customs clearance | Translation | Audit of accounts | Equipment rental |
    Laboratory analysis | Website development | Postage and copies | Rent | Insurance premium | Membership dues |
    Terminal handling | Copywriting"
  names_building: "* Construction | * Plumbing & Heating | * Electric | * Auto Repair | * & Sons | * Services"
  goods_building: "Labour | Call-out charge | Installation | Oil change | Replace valve | Painting of walls |
    Materials | Cleaning | Waste disposal"
  names_wholesale: "* Supplies | * Industries | * Trading | * Distribution | * Manufacturing | * International |
    * Electronics | * Office Products | * Tools | * Packaging | * Medical | * Auto Parts | * Printing | * Chemicals |
    * Holdings"
  goods_wholesale: "Copy paper | Toner cartridge | Office chair | USB cable | Hex bolt | Ball bearing | Safety gloves |
    LED panel | Monitor | Brake pads | Steel pipe | Air filter | Laptop | Wireless mouse | Cardboard box |
    Business cards | Drill bit set | Hydraulic hose | Desk lamp | Label roll | Power supply | Cleaning fluid |
    Timber board | Circuit breaker | Envelopes | Work boots"
  names_hotel: "* Hotel | The * Inn | Hotel * | * Suites"
  goods_hotel: "Room Charge | Accommodation | Breakfast | City Tax | Parking | Minibar | Laundry"
  names_energy: "* Energy | * Power & Light | * Water"
  goods_energy: "Electricity [kWh] | Gas [kWh] | Water [m³] | Standing charge | Delivery charge | Meter rental"
  names_telecom: "* Telecom | * Mobile | * Communications"
  goods_telecom: "Mobile plan | Broadband | Line rental | International calls | Roaming | Data add-on"
  names_restaurant: "* Restaurant | * Bar & Grill | The * Kitchen | * Pizza | * Steakhouse | The * Arms"
  goods_restaurant: "Caesar Salad | Ribeye Steak | Fish & Chips | Margherita | Chicken Curry | Fried Rice |
    House Wine | Draft Beer | Iced Tea | Soup | Wings | Cheesecake | Salmon | Tacos | Pad Thai | Noodle Soup |
    Club Sandwich | Margarita | Sparkling Water | Garlic Bread | Lamb Chops | Sushi Roll | Kids Meal"
  names_cafe: "* Cafe | * Coffee | * Burger | * Bakery | * Deli"
  goods_cafe: "Latte | Americano | Cheeseburger | Fries | Muffin | Combo Meal | Soda | Sandwich | Bagel"
  names_grocery: "* Market | * Foods | * Supermarket | * Mart"
  goods_grocery: "Whole Milk | Bananas [kg] | Eggs | White Bread | Cheddar | Chicken Breast | Orange Juice | Pasta |
    Yogurt | Tomatoes | Chips | Rice"
  names_shop: "* Hardware | * Pharmacy | * Books | * Store | * Outfitters | * Enterprise"
  goods_shop: "T-Shirt | Batteries | Shampoo | Notebook | Screws | Socks | Vitamins | Paint brush | Jeans"
  names_fuel: "* Service Station | * Fuel"
  goods_fuel: "Unleaded [L] | Diesel [L] | Premium [L] | Car wash | Coffee"
  names_transit: "* Parking | * Taxi | * Rail | * Cinema | * Museum"
  goods_transit: "Parking fee | Fare | Adult ticket | Day pass | Toll"

local:
  numbers: "1,234.56 | 1,234.56 | 1234.56"
  money: "$# | $# | $ #"
  streets: "{=%##} {last} {street_kinds} | {=%#} {Word} {street_kinds} | {=%###} {last} {street_kinds} |
    PO Box {=%###}"
  street_kinds: "Street | Road | Avenue | St | Rd | Drive | Lane | Blvd"
  premises: "Suite {=%##} | Unit {=%#} | {last} Business Park | Level {=%}"
  legal_forms: "* Ltd | * Limited | * Ltd. | * LLP | * PLC"
  tax_names: "VAT"
  banks: "{last} Bank | HSBC | Bank of {city} | Barclays | Citibank | First National Bank"
  phones: "0{=%### ######} | (0{=%#}) {=### ####}"
  domains: ".com | .com | .net | .io"
  registry: "Company No. = {~=########} | Reg. No. = {~=#######}"
  accounts: "Account No. = {~=########} ; Sort Code = {~=##-##-##}"

countries:
  US:
    share: 16
    currency: USD
    layouts: {modern: 7, ledger: 2, typewritten: 1.8}
    chances: {letter_paper: 1, tax_included: 0.02, tax_free: 0.42, tax_table: 0, till_tax_table: 0, gross_column: 0,
      net_is_subtotal: 0.95, footer: 0.12, twelve_hours: 0.85, tip: 0.45, split_tax: 0.08, sign_in_cells: 0.65, payment_slip: 0.1}
    local:
      rates: "8.25 | 6 | 7 | 8.875 | 6.25 | 9.5 | 7.75 | 10.1 | 5"
      tax_names: "Tax | Sales Tax"
      split_taxes: "State Tax 6 + City Tax 2.5"
      country_names: "USA | United States"
      cities: "Austin, TX | Chicago, IL | New York, NY | San Jose, CA | Denver, CO | Richmond, Virginia | {place}, OH |
        {place}, FL | {place}, WA | {place}, NC"
      towns: "{city} {=#####} | {city} {=#####-####}"
      legal_forms: "*, Inc. | * LLC | * Inc. | *, LLC | * Corporation | * Co. | * Company | * Corp."
      phones: "({=%##}) {=###-####} | {=%##-###-####}"
      dates: "MM/dd/yyyy | MMMM d, yyyy | MMM d, yyyy | M/d/yyyy | MM/dd/yy | M/d/yy | yyyy-MM-dd | dd-MMM-yyyy |
        MMMM d°, yyyy"
      till_dates: "MM/dd/yyyy | MM/dd/yy | M/d/yyyy | M/d/yy | MMM d, yyyy | ddMMM''yy | dd-MMM-yyyy"
      negatives: "-# | -# | (#)"
      registry: "EIN = {~=##-#######} | DUNS = {~=#########}"
      accounts: "Routing = {~=#########} ; Account = {~=##########}"
  GB:
    share: 6
    currency: GBP
    layouts: {modern: 7, ledger: 2, letter: 1, parties: 1}
    chances: {iban: 0.55, service_charge: 0.3, till_tax_table: 0.3}
    local:
      rates: "20 5 | 20 | 20 0 | 17.5"
      money: "£# | £# | £ # | GBP #"
      country_names: "United Kingdom | UK"
      cities: "London | Leeds | Bristol | Glasgow | {place}"
      towns: "{city} / {=??% %??} | {city} {=?%# %??}"
      domains: ".co.uk | .com"
      vat_masks: "GB######### | ### #### ## | GB ### #### ##"
      iban_accounts: "BARC############## | NWBK##############"
      dates: "dd/MM/yyyy | d MMMM yyyy | dd MMM yyyy | dd/MM/yy | d° MMMM yyyy | dd-MMM-yy"
  IE:
    share: 1.5
    currency: EUR
    layouts: {modern: 7, ledger: 2, letter: 1, parties: 1}
    local:
      rates: "23 13.5 9"
      money: "€# | EUR #"
      country_names: "Ireland"
      cities: "Dublin | Cork | Galway"
      towns: "{city} {=?## ?#?#}"
      vat_masks: "IE######## | IE ########"
      iban_accounts: "AIBK##############"
  CA:
    share: 3
    currency: CAD
    layouts: {modern: 7, ledger: 2, letter: 1, parties: 1}
    chances: {letter_paper: 1, tax_included: 0.02, split_tax: 0.4, tip: 0.4, till_tax_table: 0, net_is_subtotal: 0.9, twelve_hours: 0.6}
    local:
      rates: "13 | 5 | 15"
      tax_names: "HST | GST | GST/HST"
      split_taxes: "GST 5 + PST 7 | GST 5 + QST 9.975"
      country_names: "Canada"
      cities: "Toronto, ON | Vancouver, BC | Calgary, AB | {place}, ON"
      towns: "{city} {=?#? #?#}"
      legal_forms: "* Inc. | * Ltd."
      domains: ".ca | .com"
      vat_masks: "######### ###### | ###############"
      till_dates: "yyyy-MM-dd | MM/dd/yyyy | yyyy/MM/dd | dd/MM/yy"
    wording:
      vat_id: "GST/HST No. | HST # | Business Number"
  AU:
    share: 2.5
    currency: AUD
    layouts: {modern: 7, ledger: 2, letter: 1, parties: 1}
    local:
      rates: "10"
      tax_names: "GST"
      country_names: "Australia"
      cities: "Sydney, NSW | Melbourne, VIC | {place}, QLD"
      towns: "{city} {=%###}"
      legal_forms: "* Pty Ltd | * Pty. Ltd."
      domains: ".com.au"
      vat_masks: "## ### ### ###"
      accounts: "BSB = {~=###-###} ; Account = {~=########}"
    wording:
      vat_id: "ABN | A.B.N."
  IN:
    share: 3
    currency: INR
    price_level: 30
    layouts: {ledger: 4, parties: 3, modern: 3}
    chances: {split_tax: 0.65, in_words: 0.8, rounding: 0.4, tax_included: 0.2, customer_vat_id: 0.8, gross_column: 0.3}
    local:
      rates: "18 | 18 12 | 5"
      tax_names: "IGST | GST"
      split_taxes: "CGST 9 + SGST 9 | CGST 2.5 + SGST 2.5"
      money: "₹# | ₹ # | Rs. # | INR #"
      numbers: "1,23,456.78 | 1234.56"
      country_names: "India"
      towns: "{city} - {=%#####}"
      legal_forms: "* Pvt. Ltd. | * Private Limited"
      domains: ".in | .com"
      vat_masks: "###############"
      registry: "PAN = {~=?????####?}"
      accounts: "A/c No. = {~=############} ; IFSC = {~=????0######}"
      in_words: "Amount in words: {words} and {cents}/100 only"
      number_words: "zero | one | two | three | four | five | six | seven | eight | nine | ten | eleven | twelve |
        thirteen | fourteen | fifteen | sixteen | seventeen | eighteen | nineteen | twenty | thirty | forty | fifty |
        sixty | seventy | eighty | ninety | one hundred | two hundred | three hundred | four hundred | five hundred |
        six hundred | seven hundred | eight hundred | nine hundred | thousand | million"
    wording:
      vat_id: "GSTIN | GST No. | GSTIN/UIN"
  MY:
    share: 3
    faker: en_MS
    currency: MYR
    price_level: 2
    layouts: {modern: 7, ledger: 2, letter: 1, parties: 1}
    chances: {rounding: 0.7, legal_name_on_till: 0.8, tax_included: 0.6, twelve_hours: 0.5, service_charge: 0.4}
    local:
      rates: "6 | 6 0"
      tax_names: "GST | SST"
      money: "RM # | RM#"
      country_names: "Malaysia"
      cities: "Kuala Lumpur | Shah Alam, Selangor | Ipoh, Perak"
      streets: "No. {=%#}, Jalan {Coined} {=%/%} | Lot {=%##}, Jalan {last}"
      towns: "Taman {Coined} / {=%####} {city}"
      legal_forms: "* Sdn Bhd | * Sdn. Bhd. | * (M) Sdn Bhd"
      vat_masks: "############"
      registry: "Co. No. = ({~=######-?})"
    wording:
      vat_id: "GST ID | GST Reg No | GST No."
  SG:
    share: 1
    faker: en_MS
    currency: SGD
    layouts: {modern: 7, ledger: 2, letter: 1, parties: 1}
    local:
      rates: "7 | 9 | 8"
      tax_names: "GST"
      money: "S$# | SGD # | $#"
      country_names: "Singapore"
      cities: "Singapore"
      towns: "{city} {=######}"
      legal_forms: "* Pte Ltd | * Pte. Ltd."
      vat_masks: "##########"
    wording:
      vat_id: "GST Reg. No. | UEN"
