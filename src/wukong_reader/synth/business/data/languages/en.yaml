# English. The notation is explained in docs/papers/business-documents.md.

wording:
  title_invoice: "Invoice | Invoice | Invoice | Invoice | Invoice | Tax Invoice | Tax Invoice | Sales Invoice |
    Commercial Invoice | Receipt | Bill | VAT Invoice | Original Invoice | Service Invoice | Customer Invoice |
    Invoice / Receipt | Final Invoice | Proforma Invoice | Payment Receipt | Fee Note | Export Invoice |
    Retail Invoice | Tax Invoice / Receipt | Billing Statement | Freight Invoice | Debit Note | Copy Invoice |
    Progress Invoice | Invoice - Tax Document"
  title_credit_note: "Credit Note | Credit Memo | Tax Credit Note | Credit Invoice | Adjustment Note |
    Credit Memorandum | Refund | Sales Credit | Credit Advice | Corrective Invoice | Cancellation Invoice"
  title_receipt: "Receipt | Sales Receipt | Tax Invoice | Sale | Cash Bill | Guest Check | Official Receipt | Invoice |
    Simplified Tax Invoice | Customer Receipt | Cash Sale | Cash Receipt | Purchase | VAT Receipt | Tax Receipt | Bill |
    Sales Invoice | Duplicate Receipt | Transaction Record | Customer Copy | Retail Invoice | Reprint"
  title_lines: "{title} {number} | {title} #{number} | {title} No. {number} | {title} # {number} | {title}: {number} |
    {title} {number} of {date} | {title} No. {number} dated {date} | {title} Number {number} | {title} - {number} |
    {title} No: {number} | {title} Nr. {number} | {title} {number} from {date} | {title} ({number}) |
    {title} {number} / {date} | {title} #{number} - {date}"

  invoice_number: "Invoice No. | Invoice Number | Invoice # | Invoice number | Invoice No | Invoice | Invoice# |
    Inv. No. | Invoice ID | Inv # | Bill No. | Document No. | Our Invoice No. | Invoice Ref | Tax Invoice No. |
    Invoice Nr | Invoice reference | Billing ID | Statement No. | Inv No | Receipt number | Invoice Num | Invoice no. |
    Document Number | Bill Number | Inv. # | Tax Invoice Number | Invoice Nbr | Sales Invoice No. | Invoice Serial No. |
    Doc. Number | Our Invoice | Invoice Nº | Billing Document | Inv. Number | Tax Invoice # | Invoice/Receipt No."
  credit_number: "Credit Note No. | Credit Note Number | Credit Memo # | CN No. | Credit Note # | Credit No. |
    Credit Memo No. | Credit Note | Document No. | Credit Memo Number | Credit Note Ref | Adjustment No. | Refund No. |
    CM # | Credit #"
  bare_number: "No. | Number | # | Doc No. | Nº | No | Nr. | Num. | Serial No. | Doc # | ID | Ref No."
  date: "Date | Invoice Date | Invoice date | Date of issue | Issue Date | Dated | Issued | Bill Date | Inv. Date |
    Document Date | Billing Date | Issued on | Date Issued | Statement Date | Date of Invoice | Tax Date | Tax Point |
    Invoiced on | Created | Date paid | Posting Date | Issue date | Invoice Dt | Inv Date | Doc. Date | Invoice issued |
    Tax Invoice Date | Date / Tax Point | Invoice Issue Date | Receipt Date | Date of document | Transaction Date |
    Billed on | Issuing date | Date invoiced"
  due_date: "Due Date | Due date | Payment Due | Date due | Due | Payment due date | Due on | Pay by | Due By |
    Payable by | Net Due Date | Please pay by | Payment Due By | Due Dt | Payment deadline | Auto-pay date |
    Payment Due Date | Pay before | Payment date | To be paid by | Payable on | Invoice Due Date | Maturity date |
    Date of maturity | Payment by | Due for payment | Last day of payment | Settlement date | Pay on or before |
    Payable until | Balance due by | Payment expected by | Terms due date | Net due"
  order_number: "Order No. | PO Number | P.O. # | Order Number | Purchase Order | Order # | Your Order No. | PO |
    Customer PO | P.O. No. | Order ID | Order Ref | PO # | PO No. | Purchase Order No. | Order | Your order |
    P.O. Number | Purchase Order Number | Cust. PO # | Customer Order No. | Order no | PO Ref | Your PO | P/O No. |
    Buyer's Order No. | Web Order | Client PO | Order Reference | PO# | Order Nr. | Cust Order Ref | LPO No. |
    Your Purchase Order | P.O."
  customer_number: "Customer No. | Account Number | Customer ID | Account No. | Client # | Acct # | Customer Code |
    Customer Number | Account # | Customer # | Client ID | Account | Client No. | Cust. No. | A/C No. | Account ID |
    Customer Ref | Debtor No. | Account Code | Member No. | Billing Account | Bill-to No. | Payer No."

  other_date: "Delivery Date | Order Date | Ship Date | Service Date | Printed | Date Shipped | PO Date |
    Next billing date | Date of supply | Shipping Date | Dispatch Date | Date of service | Ordered on | Delivered on |
    Completion Date | Print Date | Contract Date | Quote Date | Start Date | Date of taxable supply | Last payment |
    Date Received | Work Date | Exchange rate date | Delivery Note Date | ETD"
  other_id: "Reference | Delivery Note | Our Ref | Job No. | Contract No. | Tracking # | Project | Quote No. |
    Transaction ID | Packing Slip | Booking No. | Sales Order | Vendor No. | License No. | Case No. | B/L No. |
    Subscription ID | Policy No. | Payment reference | Cost centre | Your Ref | Delivery No. | Shipment No. | Waybill |
    AWB No. | Work Order | Matter No. | Ticket No. | Batch No. | Agreement No. | Estimate # | Container No. |
    Supplier Code | File No. | Claim No. | Mandate ID | D/O No. | Pick List | Route | Project Code | Consignment No. |
    Registration No."
  contact_person: "Salesperson | Contact | Sales Rep | Prepared by | Account Manager | Rep | Our contact |
    Your contact | Issued by | Served by | Ordered by | Technician | Project Manager | Entered by | Consultant |
    Handled by | Approved by"
  terms: "Terms | Payment Terms | Terms of payment | Credit Terms | Payment conditions | Payment term | Pay Terms |
    Net Terms | Conditions | Mode/Terms of Payment"
  terms_values: "Net {days} | {days} days | Due on receipt | 2% 10, Net {days} | Net {days} days | {days} days net |
    {days} days from invoice date | {days} days EOM | NET{days} | Due upon receipt | C.O.D. | Prepaid |
    Cash in advance | 1% 10 Net {days} | Within {days} days | End of next month | Immediate"
  method: "Payment Method | Payment | Paid by | Method of payment | Payment Type | Mode of payment | Paid with |
    Pay Method | Payment mode | Form of payment | Charged to"
  methods: "Bank transfer | Credit Card | Check | ACH | Direct Debit | {providers} | Wire transfer | Cash | Cheque |
    BACS | EFT | {cards} | {cards} {card_numbers} | On account | Standing order | SEPA transfer | Online payment |
    Cash on delivery"
  period: "Billing Period | Service period | Period | Invoice period | Billing cycle | Period covered |
    Subscription period | Usage period | For the period | Term | Coverage | Service dates | Rental period"
  currency: "Currency | Invoice currency | Curr. | Billing currency | Currency code | All amounts in | Ccy"
  customer_vat_id: "Customer VAT No. | Your VAT No. | Buyer Tax ID | Customer Tax ID | Client VAT | Your VAT ID |
    Buyer VAT No. | Customer VAT Reg | Recipient Tax No. | Your tax number | Cust. VAT ID | Bill-to VAT number"

  facts_invoice: "Ship Via = {carriers} | F.O.B. = {place} | Weight = {=%#.#} kg | Vehicle = {=??## ???} |
    Status = Open | Place of Supply = {place} | Incoterms = {incoterms} {place} | Shipping Method = {carriers} |
    Packages = {=%} | Mileage = {=%####} | VIN = {=???##?###?#######} | Department = {=%##} | Warehouse = {place} |
    Country of origin = {country_names} | Port of loading = {place} | Vessel = {Coined} {=###?} |
    Exchange rate = {=%.####} | Territory = {=?#} | Branch = {place} | Gross weight = {=%##} kg | Job = {Word} {word} |
    Make/Model = {Coined} {=?##} | Tax Exempt = No | Credit limit = {capital}"
  facts_hotel_bill: "Room No. = {=%##} | Arrival = {arrival} | Departure = {same_day} | Guest = {people} |
    Conf. No. = {references} | Cashier = {first} | Adults = {=%} | Check-in = {arrival} | Check-out = {same_day} |
    Nights = {=%} | Room Type = {=??} | Rate Code = {=???#} | Reservation No. = {references} | Room Rate = {part} |
    Membership No. = {references} | No. of guests = {=%} | Travel Agent = {other_company} | Group Code = {=???###} |
    Booked on = {past} | Room = {=%##} | Voucher = {references}"
  facts_utility_bill: "Meter No. = {references} | Service address = {customer_address} | Last reading = {start} |
    Next bill = {future} | Plan = {Coined} | Billing period = {start} to {end} | Supply number = {=## ### ### ####} |
    Tariff = {Coined} {=%#} | Contract ends = {future} | Next meter reading = {future} | Days billed = {=3#} |
    Phone number = {phones} | Service from = {start} | Service to = {end} | Rate class = {=?-#} |
    Last payment received = {past} | Premise ID = {references} | Previous bill date = {start} |
    Customer since = {=20##} | Deposit held = {fee}"
  facts_credit_note: "Original Invoice = {references} | Against invoice = {references} of {past} |
    RMA No. = {references} | Applies to invoice = {references} | Original invoice date = {past} |
    Reason = Goods returned | Return No. = {references} | Credited invoice = {references} |
    Reason for credit = Price correction | Relates to = {references} dated {past}"
  datelines: "{date} | {date} | Date: {date} | {city}, {date} | Dated {date} | Issued on {date} | Date {date} |
    Issued in {city} on {date}"
  page_numbers: "Page {n} of {m} | Page {n} | {n}/{m} | Page: {n} / {m} | Page {n}/{m} | {n} of {m} | Page No. {n} |
    - {n} - | Pg {n} of {m} | Sheet {n} of {m}"

  supplier: "From | Seller | Supplier | Bill From | Sold By | Vendor | Issued by | Service Provider | Invoice From |
    Billed By | Provider | Company | Exporter | Issuer | Seller details | Supplier Details | Merchant | Contractor |
    Shipper/Exporter | Billed from | Our details | Payable to | Supplied by | Creditor | Sender"
  customer: "Bill To | Bill to | Invoice To | Sold To | Customer | Billed To | To | Client | Billing Address | Buyer |
    Invoice Address | Invoiced To | Customer Details | Recipient | Billing Information | Purchaser | Customer Name |
    Bill To Address | Issued to | Prepared for | Billing details | Messrs | M/s | Charge To | Invoice for | Payer |
    Buyer (Bill to) | Importer | Client Name | Bill-to Party | Sold-to Party | Details of Receiver"
  ship_to: "Ship To | Deliver To | Shipping Address | Consignee | Job Site | Delivery Address | Shipped To |
    Ship-to Address | Service Address | Site Address | Delivered to | Service Location | Notify Party |
    Place of delivery | End User | Shipping Information"
  remit_to: "Remit To | Make checks payable to | Pay to | Please remit payment to | Remittance Address |
    Send payment to | Mail payments to | Cheques payable to | Payee | Remit payment to | Please pay to | Beneficiary"
  attention: "Attn: {people} | {people} | Accounts Payable | c/o {people} | Attention: {people} | FAO {people} |
    Attn: Accounts Payable | Finance Department | Purchasing Dept. | Att. {people} | Contact: {people} | Head Office"
  honorifics: "Mr | Mrs | Ms. | Dr. | Mr. | Mrs. | Ms | Miss | Prof. | Mr & Mrs"
  name: "Name | Company | Company Name | Business Name | Legal name | Organisation | Full name"
  address: "Address | Street | Postal address | Addr. | Location | Registered address"
  phone: "Phone | Tel | Tel. | T | Telephone | Ph | Ph. | Phone No. | Mobile | P | Office | Toll Free | Call | Tel No |
    Contact No. | Mob | Customer Service | Hotline"
  vat_id: "VAT No. | VAT Reg No | VAT Number | VAT ID | VAT Registration No. | Tax ID | VAT | VAT Reg. No. |
    VAT Registration Number | VAT # | VAT Reg | VAT no | EU VAT | VAT-ID | Our VAT No. | Company VAT |
    VAT Identification No. | Tax Reg. No. | VAT Code | V.A.T. No. | Tax Number | Supplier VAT No. | VAT/Tax ID | TIN |
    Tax Registration Number | VAT Nr | VATIN"

  slogans: "Quality since {=19##} | Sales - Service - Repairs | A division of {other_company} |
    Solutions for your business | {Word} {word} {word} | Family owned and operated | Licensed - Bonded - Insured |
    Wholesale & Retail | Importers and Distributors | Established {=19##} | ISO 9001 certified |
    Your partner in {word} | Serving {city} for over {=%}0 years | Design · Build · Maintain |
    Authorised {Coined} dealer | 24 hour service | Part of the {Coined} Group | We deliver on time"
  officers: "Director: {~people} | Registered office: {address} | A member of {other_company} |
    {supplier} is a registered company | Managing Director: {~people} | Directors: {~people}, {~first} {~last} |
    Share capital {capital} | Registered in {city} | Registered at the Commercial Court of {city} |
    {brand} is a trading name of {supplier} | CEO: {~people} | A subsidiary of {other_company} |
    Paid-up capital: {capital} | Chairman of the Board: {~people} | Place of business: {city} | Proprietor: {~people} |
    Regulated by the financial authority, no. {~=######}"
  mailboxes: "billing | sales | accounts | hello | support | invoices | ar | finance | office | orders | admin |
    contact | help | service | enquiries"
  bank_heading: "Bank Details | Payment Details | Wire Instructions | How to pay | Payment Information |
    Banking Details | Payment Instructions | Our bank account | Remittance Details | Bank Account |
    Pay by bank transfer | Electronic payments | Ways to pay | ACH / Wire | Direct deposit | Company's Bank Details"
  bank: "Bank | Bank Name | Bankers | Beneficiary Bank | Name of bank | Our bank | Bank & Branch | Receiving bank"
  account_holder: "Account Name | Beneficiary | Account holder | Payee | Beneficiary Name | A/c Name | In favour of |
    Account Title | Name on account | Account owner | Payable to"
  iban: "IBAN | IBAN | IBAN | IBAN | IBAN | IBAN | IBAN No. | IBAN Number | IBAN Code | Account (IBAN) | IBAN # |
    Bank account | IBAN account | Account No. (IBAN) | Our IBAN | IBAN/Account | Acc. IBAN | Beneficiary IBAN |
    Account number | I.B.A.N. | International Bank Account No."

  col_position: "# | No. | Item | Line | S.No | Pos. | Sr. No. | Sl No. | S/N | Ln | Item # | Line No. | Nr | Seq"
  col_code: "Item No. | SKU | Code | Part No. | Product Code | Item | Item Code | Part Number | Item # | Article No. |
    Stock Code | Product ID | Model | Catalog No. | Material | Ref. | Part # | Art. No. | EAN | Product No."
  col_date: "Date | Service Date | Date of service | Ship Date | Work date | Trans. Date | Delivered"
  col_description: "Description | Description | Item | Product | Item Description | Service | Details | Particulars |
    Description of Goods | Activity | Product / Service | Charges | Items | Product Description | Item Name | Services |
    Product Name | Description of Services | Item & Description | Goods / Services | Designation | Work performed |
    Article | Name | Item Details | Description of work | Task | Narrative | Specification | Line item |
    Material Description | Part Description | Charge Description | Title | Text"
  col_other: "Ref | HSN/SAC | B/O | Weight | Ordered | Lot | Batch | Pack | Origin | HS Code | Size | Bin | Staff |
    Class | Back Ord."
  col_quantity: "Qty | Quantity | QTY | Qty. | Hours | Units | Hrs/Qty | Shipped | Qty Shipped | Quant. | Qty Invoiced |
    No. of units | Pcs | Count | Hrs | Days | Qnty | Qty/Hrs | Volume | Usage | Billed Qty | Delivered | Q'ty | Nos |
    Number | Inv. Qty | Ship Qty | Pieces | Qty Supplied"
  col_unit: "Unit | UOM | U/M | UoM | Per | Units | Measure | UM | Unit type | Pack"
  col_price: "Unit Price | Price | Rate | Unit Cost | Price Each | Unit price | Each | Net Price | Price/Unit | Cost |
    Unit Rate | Price per unit | U/Price | Unit Amount | Item Price | Hourly Rate | List Price | Net Unit Price |
    Price excl. {tax} | Unit Price (net) | Your Price | Sales Price | Rate/Unit | U. Price | Fee | Unit Net |
    Cost Each | Rate per hour | Unit Value | Selling Price | Unit price ex {tax}"
  col_discount: "Discount | Disc % | Disc. | Disc | Discount % | % Off | Rebate | Less % | Dis.% | Allowance"
  col_rate: "{tax} % | {tax} | {tax} Rate | Rate % | Tax % | Tax Rate | Tax | % {tax} | {tax} Code | Tax Code |
    {tax} (%) | T/C"
  col_amount: "Amount | Total | Line Total | Net Amount | Ext. Price | Subtotal | Total Price | Extension | Value |
    Net | Extended | Ext Price | Total Amount | Line Amount | Extended Price | Sub Total | Net Total | Net Value | Amt |
    Total excl. {tax} | Item Total | Sum | Ext. Amount | Total Cost | Amount excl. {tax} | Line Value | Taxable Value |
    Charge | Total Net | Row Total | Goods Value | Ext."
  col_tax: "{tax} | {tax} Amount | {tax} Amt | Tax Amount | Tax | {tax} Value | Tax Amt | Total {tax}"
  col_gross: "Gross | Total | Total incl. {tax} | Gross Amount | Amount incl. {tax} | Gross Total | Total Amount |
    Incl. {tax} | Total with {tax} | Gross Value"
  col_credit: "Credits | Payments | Credit | Paid | Payment | Cr"

  units_count: "ea | pcs | Each | box | unit | pk | EA | pc | Nos | set | pack | ctn | roll | case | pair | m | kg |
    ltr | bag | dozen | PCE | item"
  units_time: "hrs | h | days | ea | hour | hours | hr | day | month | job | lot | flat | visit | wk"
  details: "Period: {day} - {later} | Serial no. {references} | {Word} {word} {word} {word} | As agreed with {people} |
    Size: {sizes} | Delivered {day} | Includes {=%#} {word} {word}, {word} and {word} | {day} to {later} |
    Billing period {day} – {later} | S/N: {=??########} | Batch {=######}, expiry {later} | Colour: {word} |
    SKU: {item_codes} | Warranty: {=%#} months | Country of origin: {country_names} | HS code {=####.##.##} |
    Work carried out on {day} by {first} | Ticket #{=%####} | Pack of {=%}0 | Backordered: {=%} | Renews on {later} |
    Ref. quote {references} | {=%} users x {=%#} days | Location: {place} | {coined}{domains} | EAN {=50###########} |
    Prorated for {month} | Supplied and fitted as per estimate | Tracking: {=1Z###?#########} | Minimum charge applies |
    Net weight {=%#.#} kg"
  sections: "Services | Materials | Labour | Monthly charges | Usage | Delivery note {references} | Parts | Labor |
    Expenses | Disbursements | One-off charges | Recurring charges | Professional fees | Hardware | Subscriptions |
    Other charges | Phase {=%} | Shipment {references} | Project {Coined}"
  carried: "Carried forward | Balance b/f | Page total | Brought forward | Continued | Subtotal c/f | Carry over |
    Total this page | Balance c/f"
  sum: "Total | Totals | Sum | Total all | Summary | Grand total | Overall"

  subtotal: "Subtotal | Sub Total | Sub-total | SubTotal | Item total | Goods total | Sub total | Sub-Total |
    Items Subtotal | Merchandise Total | Total Goods | Order Subtotal | Invoice Subtotal | Lines total | Sales Amount |
    Sum | Sub Tot | Subtotal amount | Total of items | Product total | Sale Amount"
  net: "Net Total | Total excl. {tax} | Net Amount | Total Net | Net | Total before tax | Taxable Amount |
    Amount ex {tax} | Subtotal (excl. {tax}) | Total Net Amount | Net Value | Total without {tax} | Pre-tax Total |
    Untaxed Amount | Net Subtotal | Taxable Value | Total ex {tax} | Total excluding {tax} | Amount excl. {tax} |
    Total (net) | Subtotal before tax | Total exclusive of {tax} | Net Sum | Total Taxable | Tax base |
    Amount before {tax} | Net price | Total (excl. tax) | Nett | Total amount without {tax} | {tax} base |
    Net invoice value | Invoice net | Sub Total ex. {tax} | Total net value"
  tax: "{tax} {rate} | {tax} | {tax} ({rate}) | {tax} @ {rate} | {rate} {tax} | {tax} {rate} on {base} | {tax} Amount |
    {tax} at {rate} | Total {tax} {rate} | Plus {tax} {rate} | {tax} amount ({rate}) | Add: {tax} @ {rate} |
    + {rate} {tax} | {tax} - {rate} | {tax} ({rate} of {base}) | {tax} on {base} @ {rate} | Output {tax} {rate} |
    {tax} charged at {rate} | Standard rate {tax} {rate} | {tax} payable | {tax} due | {rate} {tax} on {base} |
    Tax ({tax} {rate}) | {tax} total ({rate})"
  tax_total: "Total {tax} | {tax} | Total Tax | {tax} Total | Taxes | Tax | {tax} Amount | Tax Amount |
    Total {tax} Amount | Tax Total | Total Taxes | Taxes & fees | {tax} charged | Amount of {tax} | Invoice {tax} |
    Tax due | Plus {tax} | {tax} value | Total tax amount | Sum of {tax} | Tax charged"
  tax_included: "Includes {tax} {rate} | {tax} included | Incl. {tax} {rate} | {tax} included in total |
    of which {tax} {rate} | Total includes {tax} of | {tax} incl. @ {rate} | Including {rate} {tax} | Included {tax} |
    {tax} content | {tax} component | Tax included ({rate}) | Thereof {tax} {rate} | Price includes {tax} |
    {tax} {rate} (included) | Inclusive of {tax}"
  tax_base: "Net | Taxable | Net Amount | Amount | Base | Taxable Amount | Goods | Net Value | Excl. {tax} | Tax Base |
    Taxable Value | Ex {tax} | Goods Amount | Basis | Sales | Net Amt | Taxable Amt"
  table_rate: "Rate | {tax} Rate | {tax} % | % | Rate % | {tax} | Tax Rate | Code | {tax} Summary | Tax Code |
    {tax} Analysis"
  table_tax: "{tax} | {tax} Amount | Tax | Tax Amount | {tax} Amt | {tax} Value | Total {tax} | Tax Amt"
  table_gross: "Total | Gross | Incl. {tax} | Gross Amount | Total incl. {tax} | Inc {tax} | With {tax} | Total Amount"
  unused_boxes: "Freight | Discount | Misc. | Deposit | Other charges | Carriage | Handling | Insurance | Non-taxable |
    Packing"
  total: "Total | Total | Total | TOTAL | Invoice Total | Grand Total | Total Amount | Total incl. {tax} | Gross Total |
    Total (inc {tax}) | Total Charges | Invoice Amount | Order Total | Total Invoice Value | Total Price | Total Cost |
    Amount | Total for this bill | Total with {tax} | Final Total | Gross Amount | Invoice Value | Total Invoice |
    Total including {tax} | Total Invoice Amount | Total inc. {tax} | Total Gross | Total Value | Total this invoice |
    Total Billed | Amount incl. {tax} | Total (incl. tax) | Total Sum | Total after tax | Total inclusive of {tax} |
    Total amount with {tax} | Document Total"
  payable: "Amount Due | Total Due | Balance Due | Total Payable | Amount Payable | Please Pay | Total Amount Due |
    Pay this amount | Total to pay | Amount to pay | To Pay | Net Payable | Total Amount Payable | Payment Due |
    Amount due now | Due | Sum due | Please remit | Total now due | Net Amount Due | Invoice Total Due |
    Amount to be paid | You owe | Total for payment | Payable | Please pay this amount"
  balance: "Balance Due | Amount Due | Balance | Outstanding | Remaining balance | Balance Owing | Amount Outstanding |
    Left to pay | Total Outstanding | Open amount | Balance to pay | Net Due | Balance remaining | Still to pay |
    Total Balance"
  paid: "Amount Paid | Payments | Paid | Less deposit | Payment received | Payments/Credits | Less Amount Paid |
    Deposit paid | Payments Applied | Paid to date | Advance payment | Prepaid | Payment Made | Total Paid |
    Credit applied | Less payments | Received with thanks | Already paid | Down payment | Retainer applied |
    Amount Received"

  discount: "Discount | Less discount | Promotion | Coupon | Trade discount | Volume discount | Total Discount |
    Promo code | Voucher | Loyalty discount | Rebate | Special offer | Savings | Staff discount | Goodwill credit |
    Member discount | Courtesy discount | Markdown"
  shipping: "Shipping | Freight | Delivery | Shipping & Handling | Postage | Carriage | Shipping cost |
    Delivery charge | Postage & Packing | S&H | Freight charges | Courier | Transport | P&P | Shipping and insurance |
    Express delivery | Standard shipping"
  surcharge: "Surcharge | Handling fee | Bag fee | Deposit | Fuel surcharge | Card fee | Admin fee | Environmental fee |
    Small order charge | Processing fee | Bottle deposit | Recycling fee | Packaging | Booking fee | Convenience fee |
    Pallet deposit | Carrier bag"
  service: "Service Charge | Service 10% | Service | Svc Charge | Service Chg 10% | Service fee | Optional service |
    Discretionary service 10% | S/C | Auto gratuity"
  rounding: "Rounding | Round Off | Rounding Adj | Rounding Adjustment | Cash rounding | Rounded off | Round Adj |
    Rounding difference | Rnd | Adjustment"
  tip: "Tip | Gratuity | Tips | Added tip | Tip amount | Gratuity added | Staff tip | Optional tip"
  previous_balance: "Previous Balance | Last bill | Balance forward | Balance brought forward | Previous bill |
    Opening balance | Prior balance | Amount of last bill | Past due | Balance from last statement | Overdue amount |
    Previous charges"
  new_charges: "Current Charges | Total new charges | This bill | New Charges | Total current charges |
    Charges this period | This month's charges | Total for this period | Current bill amount | Your new charges |
    Total this bill"
  converted: "Equivalent | Converted total | Total in foreign currency | For information | Approx. | At today's rate |
    Countervalue | Equivalent amount | Reference amount"

  intros: "Dear Sir or Madam, | For professional services rendered: | Thank you for choosing {brand}. |
    Re: {Word} {word} {word} | We charge you for our delivery of {past}: | Here is your invoice from {supplier}. |
    This invoice covers {start} to {end}. | Please find below our charges for your account. | Dear {customer}, |
    Dear Customer, | Thank you for your order. We invoice you as follows: | Invoice {number} was issued on {date}. |
    Please find enclosed invoice no. {number} dated {date}. | Your invoice for {total} is ready. |
    As per our agreement of {past}, we charge: | For services from {start} through {end} |
    In accordance with our quotation {references}: | Subject: {Word} {word} |
    The following goods were shipped on {past} by {carriers}. | Here is a summary of your charges. |
    Your bill dated {date} comes to {total}. | To our fees for work done in the period ended {end} |
    Hi {first}, thanks for your purchase. | Project: {Coined} {word} | Work completed at {customer_address} |
    This document replaces our estimate of {past}."
  order_sentences: "Your order {order} of {past} | Re: Purchase Order #{order} | Thank you for your order {order}. |
    As per your PO {order} | Order number {order}, placed on {past} |
    With reference to purchase order {order} dated {past} | Details of order #{order} |
    Supplied against order no. {order} | Your order no. {order} has been shipped. |
    Order {order} / Delivery {references}"
  pay_sentences: "Please pay {due} by {due_date}. | Payment is due by {due_date}. | {due} due {due_date} |
    Payable within {days} days. | Please quote invoice {number} with your payment. |
    Make all checks payable to {supplier} | Please transfer {due} to {iban}. |
    The total of {total} is payable on or before {due_date}. | Terms: net {days} days, due {due_date} |
    Kindly remit to {supplier} at {bank}. | Payable by {due_date} without deduction. |
    Please make payment no later than {due_date}. | This invoice is due on {due_date}. |
    Please ensure that payment reaches us by {due_date}. |
    We kindly ask you to transfer {due} before {due_date}, quoting {number}. |
    Amount of {due} to be paid by {due_date} to account {iban}. | Payment terms: {days} days (due on {due_date}) |
    To avoid late fees, pay by {due_date}. | Invoice {number} falls due on {due_date}. |
    Full payment must be received on or before {due_date}. | Net amount payable until {due_date} |
    Your payment of {due} is due {due_date}. | Please settle this invoice by {due_date}. Thank you. |
    Due in {days} days, on {due_date} | Pay online at {web} before {due_date}. |
    Payment is due within {days} days of the invoice date. | Please use {number} as the payment reference. |
    Please pay the amount of {due} within {days} days. | Payment is due upon receipt. |
    Please include the invoice number on your check. | Strictly {days} days net. |
    Please wire {due} to {bank}, IBAN {iban}, BIC {bic}. | When paying, mention invoice {number} of {date}. |
    All bank charges are to be borne by the payer."
  paid_sentences: "Paid in full. Thank you! | {paid_sum} paid on {same_day} by {cards} | Paid via {providers} |
    This invoice has been paid. No action is needed. | We received your payment of {paid_sum} on {same_day}. |
    Charged to {cards} ending in {=####}. | Payment received with thanks. |
    Your card {card_numbers} was charged {paid_sum}. | Do not pay. For your records only. |
    Settled by {providers}, transaction {references}. | Invoice {number} was paid on {same_day}. | PAID"
  debit_sentences: "We will collect {due} on {due_date}. | Your account {customer_iban} will be debited. |
    Autopay is on. | {due} will be taken by Direct Debit on or just after {due_date}. |
    Your card will be charged on {due_date}. | Do not pay: automatic payment is scheduled for {due_date}. |
    The amount will be debited from {customer_iban} on {due_date}. |
    We will debit your account on {due_date} under mandate {references}. | Auto Pay of {due} on {due_date} |
    Collection date: {due_date} | Payment will be drawn from your bank account around {due_date}. |
    You pay by Direct Debit, so there is nothing to do. |
    The total of {total} will be charged to your payment method on file. |
    This amount is collected by SEPA direct debit, mandate {references}."
  credit_sentences: "{total} will be credited to your account. | This is not a bill. |
    We will refund {total} to your original payment method. | Please deduct {total} from your next payment. |
    This credit will be applied to invoice {references}. | Credit note {number} cancels our invoice of {past}. |
    The refund will reach you by {due_date}. | Do not pay. | Credit for goods returned on {past}."
  discount_terms: "2% discount if paid by {soon}: {discounted} | You may deduct {saving} if you pay by {soon}. |
    Pay only {discounted} if paid before {soon}. | Early settlement discount of 2% ({saving}) until {soon} |
    Prompt payment discount: {saving} | Cash discount date {soon}, discount amount {saving} |
    2% 10 days, net {days} days | If paid within 7 days the amount is {discounted}. |
    Take {saving} off when payment is received by {soon}."
  tax_free_notes: "Reverse charge applies. | Exempt from {tax}. | {tax} to be accounted for by the recipient. |
    Not registered for {tax}. | Zero-rated export of goods. | No {tax} has been charged. | Outside the scope of {tax}. |
    Tax exempt sale, certificate {references} on file. |
    Services subject to the reverse charge, Article 196 of Directive 2006/112/EC. | Exempt intra-Community supply."

  notes: "Thank you for your business! | Questions? Contact {~people} at {mail} | Late payments incur a fee of {fee}. |
    This is a computer generated invoice. | E. & O.E. | Pay online at {web} | Free delivery on orders over {fee} |
    We appreciate your prompt payment. | If you have any questions about this invoice, call {phone}. |
    Please keep this invoice for your records. | Please note our new bank details. |
    Goods received in good order and condition. | Your next invoice will be issued on {future}. |
    Our office is closed from {soon}. | Estimated delivery: {soon} | Your subscription renews on {future}. |
    All prices are in {code}. | Warranty valid until {future}. | You saved {part} on this order. |
    A fee of {fee} applies to returned checks. | Send remittance advice to {mail}. |
    We accept Visa, Mastercard and American Express. | No signature is required. |
    Please disregard this notice if you have already paid. | Refer a friend and receive {fee}. |
    Year-to-date purchases: {other_sum} | Next service due {future} or at {=%#}000 miles. |
    Received by: ____________ Date: ________ | We will never tell you by email that our bank details have changed. |
    Prices will change from {future}. | Items on back order will follow separately. |
    Visit {web} to view your invoices. | Office hours: Monday to Friday, 9:00 - 17:00 |
    It was a pleasure working with you. | Please consider the environment before printing. |
    A deposit of {part} is held on your account. | Card payments carry a 2.5% surcharge."
  legal: "Goods remain the property of {supplier} until paid in full. |
    Interest of 1.5% per month is charged on overdue accounts. | Claims must be made within 7 days of receipt. |
    Our terms and conditions apply, see {web}. | Returns are subject to a 15% restocking fee. |
    Title to the goods does not pass until payment is received in full. |
    We reserve the right to charge statutory interest and recovery costs of {fee}. |
    Accounts unpaid after {future} will be referred for collection. |
    Shortages or damage must be reported within 48 hours. | No returns without prior authorization. |
    All sales are final. | Subject to {city} jurisdiction. |
    We certify that the particulars given above are true and correct. |
    Our liability is limited to the value of the goods supplied. |
    A finance charge of 18% per annum applies to past due balances. |
    We process personal data as set out in our privacy policy. | Special orders cannot be cancelled or refunded. |
    This debt has been assigned to {other_company}. | Any dispute must be raised in writing within 14 days. |
    Parts and labour are guaranteed for 12 months or 12,000 miles. | These goods may not be exported contrary to law. |
    Errors and omissions excepted. |
    All business is undertaken under our standard trading conditions, available on request. |
    Risk passes to the buyer on delivery. | The minimum order value is {fee}."
  closings: "Sincerely, | Kind regards | For and on behalf of | Best regards, | Yours faithfully | Yours sincerely, |
    Authorised Signatory | Thank you, | Regards | With thanks | Authorized Signature | Issued by | Stamp and signature"
  made_by: "Powered by {programs} | Created with {programs} | Generated by {programs} | Invoice made with {programs} |
    Printed from {programs} v{=%.#} | Software by {programs} | Sent using {programs}"
  slip_headings: "Remittance Advice | Please detach and return with your payment | Payment Slip | Payment Advice |
    Payment Coupon | Return this portion with your payment | Bank Giro Credit | Tear off here | Remittance Stub |
    Please write your account number on your check"
  stamps: "RECEIVED / {soon} | PAID / {soon} / Check {references} | APPROVED / {first} | {=########} | POSTED / {soon} |
    ENTERED / {soon} / {=??} | COPY | OK TO PAY / {first} / {soon} | SCANNED {soon} | GL {=####-###} / Approved {soon} |
    DUPLICATE | OVERDUE"
  prefixes: "INV | IN | I | SI | INV | TI | S | B | SIN | AR | IV | R | PSI"
  credit_prefixes: "CN | CM | CR | C | CRN | SCN | RF"

  till_total: "Total | Total | TOTAL | TOTAL | Total Due | Grand Total | Amount Due | Balance Due | Total Sale |
    Net Total | Total Amount | To Pay | Eat In Total | Total incl. {tax} | Order Total | Total Paid | Total Payable |
    Check Total | Take Out Total | Purchase | Nett Total | Rounded Total | Total Sales | Balance | Amount |
    Gross Total | Sale Total | Total to pay | Bill Total | Amount Payable | Total Bill | Takeaway Total |
    Dine In Total | Transaction Total | Total (incl. tax) | Ttl | You Pay | Total Purchase | Due | Final Total |
    Total Amt"
  till_date: "Date | Date/Time | Printed | Dt | Trans Date | Date & Time | Sale Date | Bill Date | Issued | Closed |
    Receipt Date | Invoice Date | Ordered | Paid on"
  time: "Time | Tm | Trans Time | At | Hour"
  till_amount: "Amount | Total | Amt | Value | Price | Sum | Ext | Sale Amount | Line Total"
  till_description: "Item | Description | Items | Product | Item Name | Desc | Article | Particulars | Menu | Name"
  till_quantity: "Qty | Quantity | Qt | Q | Units | No. | Pcs"
  till_price: "Price | U/P | Unit Price | Each | Rate | U.Price | S/Price | Unit | @"
  till_code: "Code | SKU | PLU | Item No | Barcode | UPC"
  receipt_number: "Receipt No | Check # | Receipt # | Invoice No | Trans | Bill No | Chk | Ticket | Receipt | Trans # |
    Transaction | Invoice # | Inv No | Bill # | Check | Slip No | Doc No | Rcpt# | Sale No | Txn | Ticket # |
    Tax Invoice No | Docket | Receipt Number | Tran ID | Sale ID | Check No. | OR No."
  cash: "Cash | Cash Tendered | Tendered | Paid | CASH | Cash Paid | Amount Tendered | Cash Received | Tender |
    Cash Tend | Received | Cash Payment | Pay Cash"
  change: "Change | Change Due | CHANGE | Your Change | Cash Change | Change Given | Change back | Chg | Cash Due Back |
    Balance returned"
  card: "Card | Credit Card | Debit | Payment | EFTPOS | Debit Card | Card Payment | Credit | Contactless |
    Paid by card | Card Tender | Charge | Debit Tend | Chip & PIN | Mobile Pay | Gift Card | E-Wallet"
  item_count: "Items sold | Total Qty | Item count | No. of items | Items | Total Items | # Items Sold | Qty Total |
    Number of items | Item(s) | Total Quantity"

  till_facts: "Cashier = {first} | Store = {~=####} | Reg = {=%} | Member = {references} | Till = {=0%} |
    Operator = {=###} | Register = {=%#} | Terminal = {=0##} | Lane = {=%#} | Served by = {first} | Clerk = {=%#} |
    Shift = {=%} | POS = {=0%} | Counter = {=%} | Associate = {=#####} | Customer = Walk-in |
    Loyalty Card = {card_numbers} | Drawer = {=%} | Salesperson = {first} | Branch = {~=###} | Staff = {first} |
    Seq = {=####}"
  till_notes: "Thank you! | Please come again | Thank you for visiting {brand} | Returns accepted until {future} |
    Keep your receipt | Tell us how we did at {web} | You saved {part} today | Win a {fee} gift card! |
    No refunds without a receipt | Open daily 8am - 10pm | Points balance: {=%##} | Have a nice day |
    Thank you for shopping with us | Goods sold are not returnable | Exchange within 14 days with receipt |
    Please retain for your records | Follow us online at {web} | Survey code: {=#### #### ####} |
    Points earned today: {=%#} | Get {fee} off your next visit | Offer ends {future} | All prices include {tax} |
    We are hiring! Ask in store | Total savings {part} | Sale items are final | Your statutory rights are not affected |
    Mon-Fri 7:00-21:00 Sat 8:00-18:00 | Free WiFi: {Coined}{=##} | Customer care {phone} | Join our rewards club today |
    Items must be unused and in original packaging | Scan the code for your e-receipt | See you soon! |
    Please check your change | Gift card balance {part} | Spend {fee} and get a free gift | You were served by {first} |
    This is your proof of purchase | Please recycle this receipt | Download our app | * = taxable item"
  card_notes: "CUSTOMER COPY | APPROVED | Contactless sale | CARDHOLDER COPY | MERCHANT COPY | PIN VERIFIED |
    No signature required | Transaction approved | Please debit my account | AUTHORISED | No cardholder verification |
    I agree to pay the above total | SALE | Chip read"
  card_facts: "Card = {card_numbers} | Auth Code = {=######} | Card Type = {cards} | Entry = Chip | Ref = {references} |
    Expiry = {=0%/2#} | Approval = {=######} | Terminal ID = {=########} | Merchant ID = {=##########} |
    Account = {card_numbers} | Entry Method = Contactless | Response = Approved | Trace = {=######} |
    App Label = {cards} | Auth No = {=##?###} | Mode = Issuer | Trans Type = Purchase | Host = {providers} |
    Acct Type = Credit"
  welcomes: "Welcome to | Thank you for shopping at | Welcome | Thanks for visiting | Thank you for choosing |
    Greetings from | Hello and welcome to | Thank you for dining at"
  branches: "Store #{~=%###} | {place} Mall | Operated by {other_company} | Manager: {~people} | {Word} & {Word} |
    {place} Branch | Owned by {other_company} | A franchise of {other_company} | Terminal {~=%}, {city} Airport |
    Open 7 days | Since {~=19##} | {city} Central | Store Manager {~people} | Fresh every day | Licensee: {~people} |
    Outlet {~=##} | {place} Shopping Centre"
  modifiers: "No onion | Large | + Extra cheese | Oat milk | Medium | No ice | Extra shot | Well done | Medium rare |
    Add bacon | Gluten free | Sauce on side | To go | Regular | Spicy | Sub salad | Less sugar | Decaf | w/ fries |
    Half portion | Seat {=%}"
  facts_dining: "Table = {=%#} | Server = {first} | Guests = {=%} | Order Type = Dine In | Covers = {=%} | Tbl = {=%#} |
    Pax = {=%} | Waiter = {first} | Station = {=%} | Gst = {=%} | Queue No = {=%##} | Opened = {earlier} |
    Order Type = Take Away | Pager = {=%#} | Section = Patio | Tab = {first}"
  facts_fuel: "Pump = {=%} | Odometer = {=%####} | Pump No. = {=0%} | Grade = Regular | Nozzle = {=%} |
    Vehicle Reg = {=??## ???} | Fleet Card = {card_numbers} | Driver ID = {=####} | Site = {~=#####} | Service = Self"
  facts_ticket: "Entry = {same_day} {earlier} | From = {place} | Valid until = {soon} | Plate = {=???####} |
    Seat = {=%#?} | Exit = {same_day} {time} | Duration = {=%}h {=%#}m | To = {place} | Zone = {=%##} | Bay = {=%##} |
    Machine = {~=###} | Distance = {=%#.#} km | Driver = {=#####} | Cab No. = {~=####} | Class = Standard |
    Platform = {=%} | Expires = {soon} {earlier} | Screen = {=%} | Row = {=?} | Pick-up = {earlier} |
    Booking Ref = {=??#?#?} | Tariff = {=%} | Passenger = {people}"

  names_software: "* Software | * Technologies | * Systems | * Cloud | * Digital | * Labs | * Solutions |
    * IT Services | * Networks | * Hosting | * Analytics | * Data | * Interactive | * Apps | * Security | * Computing |
    * Online | * Web Services | * Infotech"
  goods_software: "Monthly subscription | Pro plan | Web hosting | Domain renewal | Additional users | Cloud storage |
    Support contract | Software licence | API usage | Annual subscription | Team plan ({=%#} seats) |
    Business plan - {month} | Virtual server {=%} vCPU, {=%#} GB RAM | SSL certificate |
    Domain {coined}{domains} (1 year) | Email hosting | Managed backup {=%}00 GB | Data transfer | Compute hours |
    Premium support | Setup fee | Starter plan, prorated from {day} | Enterprise licence {day} - {later} | SMS credits |
    Maintenance and updates {year} | Database instance | Endpoint protection | Static IP address | Onboarding |
    Transaction fees | Overage charges | Ad clicks | Video conferencing add-on | Remote support | Platform fee"
  names_consulting: "* Consulting | * & Associates | * Partners | * Design Studio | * Media | * Group | * Logistics |
    * Advertising | * Law Offices | * Accountants | * Engineering | * Research | * Freight | * Marketing |
    * Productions | * Laboratories | * Clinic | * Leasing | * Insurance | * Architects | * Solicitors | * Advisory |
    * Recruitment | * Creative | * Communications | * Property Management | * Shipping | * Couriers | * Training |
    * Dental Care | * Surveyors | * Translations | * Events | * Staffing | * Publishing | * Travel | * Capital |
    Law Office of * | * & Company | * Veterinary | * Forwarding | University of *"
  goods_consulting: "Consulting services | Project management | Logo design | Legal fees | Bookkeeping |
    Travel expenses | Training workshop | Advertising campaign | Freight charges | Retainer | Professional fees |
    Photography | Market research | Customs clearance | Translation | Audit of accounts | Equipment rental |
    Laboratory analysis | Website development | Postage and copies | Rent | Insurance premium | Membership dues |
    Terminal handling | Copywriting | Preparation of tax return {year} | Payroll services for {month} |
    Telephone conference with client | Review and revise draft agreement | Senior developer |
    Temporary staff, week {=%#} | Site survey and report | Social media management | Video editing |
    Ocean freight 1 x 40' HC | Documentation fee | Mileage | Office rent {month} | Court filing fee | Recruitment fee |
    Conference registration | Consultation | Storage, {=%#} pallets | Proofreading, {=%},000 words |
    Milestone {=%}: design approval | Commission on sales | Catering for {=%#} guests | Room hire |
    Full page advertisement | Management fee | Air freight {place} - {place} | Out-of-pocket expenses |
    Annual accounts to {day} | UX research and wireframes | Security guard hours"
  names_building: "* Construction | * Plumbing & Heating | * Electric | * Auto Repair | * & Sons | * Services |
    * Roofing | * Builders | * Motors | * Garage | * Landscaping | * Contracting | * Cleaning Services | * Joinery |
    * Tyres | * Air Conditioning | * Pest Control | * Plant Hire | * Body Shop | * Maintenance | * Bros."
  goods_building: "Labour | Call-out charge | Installation | Oil change | Replace valve | Painting of walls |
    Materials | Cleaning | Waste disposal | Labor | Annual boiler service | Supply and fit new radiator |
    Wheel alignment | Replace front brake discs and pads | Diagnostic check | Tyre 205/55 R16 | Engine oil 5W-30 |
    Shop supplies | Scaffold hire | Skip hire 8 yd | Lawn mowing | Clear blocked drain | Install {=%} double sockets |
    Plasterboard and skim ceiling | Emergency call-out {day} | Travel time | Apprentice | Roof repair |
    Window cleaning | Concrete C25/30 | Excavator with operator | Permit fee | Safety inspection |
    Refrigerant recharge | Floor tiling | Timing belt kit | Sundries"
  names_wholesale: "* Supplies | * Industries | * Trading | * Distribution | * Manufacturing | * International |
    * Electronics | * Office Products | * Tools | * Packaging | * Medical | * Auto Parts | * Printing | * Chemicals |
    * Holdings | * Wholesale | * Components | * Equipment | * Imports | * Products | * Steel | * Plastics | * Textiles |
    * Instruments | * Furniture | * Scientific | * Direct | * Machinery | * General Trading | * Building Materials |
    * Europe"
  goods_wholesale: "Copy paper | Toner cartridge | Office chair | USB cable | Hex bolt | Ball bearing | Safety gloves |
    LED panel | Monitor | Brake pads | Steel pipe | Air filter | Laptop | Wireless mouse | Cardboard box |
    Business cards | Drill bit set | Hydraulic hose | Desk lamp | Label roll | Power supply | Cleaning fluid |
    Timber board | Circuit breaker | Envelopes | Work boots | A4 paper 80gsm, box of 5 reams | Ballpoint pens, blue |
    HDMI cable 2m | SSD 1TB NVMe | 24-port network switch | Docking station | Nitrile gloves, size M |
    Stretch film 500mm | Packing tape 48mm x 66m | Stainless washer M8 | Copper elbow 15mm | PVC conduit |
    Plywood 18mm | Cement 25kg | Hi-vis vest | Filing cabinet | Whiteboard | Paper towels | Bin liners |
    Pressure gauge 0-10 bar | O-ring kit | Spark plug | V-belt | Solenoid valve 24V DC | Flyers A5, double sided |
    Polo shirt with logo | Syringes 5ml | Pipette tips | Smartphone case | Headset | Euro pallet | Cutting disc 125mm |
    Emulsion paint, white | Extension lead"
  names_hotel: "* Hotel | The * Inn | Hotel * | * Suites | * Resort & Spa | * Lodge | Grand Hotel * | * Guest House |
    * Motel | * Apartments | The * Hotel | * Hostel | * Plaza"
  goods_hotel: "Room Charge | Accommodation | Breakfast | City Tax | Parking | Minibar | Laundry | Guest Room |
    Deluxe King | Double room, {=%} nights | Occupancy Tax | Resort Fee | Room Service | Restaurant Dinner | Lobby Bar |
    Late check-out | Valet Parking | Spa treatment | Bed & Breakfast | Tourism levy | Extra bed | Meeting room |
    Airport transfer | Package rate | Pet fee"
  names_energy: "* Energy | * Power & Light | * Water | * Gas & Electric | * Utilities | City of * Utilities |
    * Electric Cooperative | * Water Services | * Power"
  goods_energy: "Electricity [kWh] | Gas [kWh] | Water [m³] | Standing charge | Delivery charge | Meter rental |
    Day units [kWh] | Night units [kWh] | Sewerage [m³] | Distribution [kWh] | Customer charge | Fuel adjustment |
    Renewable energy levy | Transmission charge | Demand charge | Storm water fee | Refuse collection | Franchise fee |
    Capacity charge | Basic service, 30 days"
  names_telecom: "* Telecom | * Mobile | * Communications | * Broadband | * Wireless | * Fibre | * Connect | * Cable |
    * Networks"
  goods_telecom: "Mobile plan | Broadband | Line rental | International calls | Roaming | Data add-on |
    Unlimited talk & text | Fibre {=%}00 Mbps | Calls to mobiles [min] | National calls [min] | Text messages |
    Device instalment {=%} of 24 | Router rental | TV package | Regulatory fee | Extra data {=%} GB |
    SIM only {=07#########} | Voicemail | Premium numbers | Paper bill fee | SIP trunk | Activation fee"
  names_restaurant: "* Restaurant | * Bar & Grill | The * Kitchen | * Pizza | * Steakhouse | The * Arms | * Bistro |
    * Tavern | * Diner | * Sushi | * Thai Cuisine | * Seafood | * Brewing Co | * Taqueria | * Noodle House | * BBQ |
    * Curry House | Restaurant * | * Pub | * Eatery"
  goods_restaurant: "Caesar Salad | Ribeye Steak | Fish & Chips | Margherita | Chicken Curry | Fried Rice | House Wine |
    Draft Beer | Iced Tea | Soup | Wings | Cheesecake | Salmon | Tacos | Pad Thai | Noodle Soup | Club Sandwich |
    Margarita | Sparkling Water | Garlic Bread | Lamb Chops | Sushi Roll | Kids Meal | Calamari | Nachos |
    Spring Rolls | Sirloin 8oz | Chkn Parm | Veggie Burger | Mushroom Risotto | Carbonara | Butter Chicken | Naan |
    Dumplings (6) | Miso Soup | Ramen | Burrito | Side Salad | Mashed Potato | Pint Lager | IPA 16oz | Gl Merlot |
    Btl Sauvignon | Gin & Tonic | Diet Cola | Lemonade | Brownie | Ice Cream | Set Lunch | Buffet Adult |
    Eggs Benedict | Shrimp Platter | Open Food | BBQ Ribs 1/2"
  names_cafe: "* Cafe | * Coffee | * Burger | * Bakery | * Deli | * Roasters | * Espresso Bar | * Donuts | * Tea House |
    * Juice Bar | * Chicken | * Sandwiches | Cafe * | * Creamery"
  goods_cafe: "Latte | Americano | Cheeseburger | Fries | Muffin | Combo Meal | Soda | Sandwich | Bagel | Flat White |
    Cappuccino | Espresso | Iced Mocha | Hot Chocolate | Green Tea | Croissant | Cookie | Scone | Carrot Cake |
    Chicken Wrap | Nuggets 6pc | Hash Brown | Lg Fries | Md Drink | Smoothie | Toastie | Sausage Roll | Milk Tea |
    Donut | Bottled Water | Hot Dog"
  names_grocery: "* Market | * Foods | * Supermarket | * Mart | * Grocers | * Fresh | * Food Store | * Cash & Carry |
    * Mini Market | * Liquor | * Farm Shop | * Produce | * Butchers"
  goods_grocery: "Whole Milk | Bananas [kg] | Eggs | White Bread | Cheddar | Chicken Breast | Orange Juice | Pasta |
    Yogurt | Tomatoes | Chips | Rice | Apples [kg] | Potatoes [kg] | Ground Beef [lb] | Onions [kg] | Butter 250g |
    2% Milk 1gal | Free Range Eggs 12pk | Bacon | Cereal | Coffee Beans | Tea Bags 80s | Olive Oil | Flour 1.5kg |
    Sugar | Baked Beans | Tuna Chunks | Frz Peas | Org Spinach | Avocado | Strawberries | Toilet Roll 9pk | Dish Soap |
    Cola 2L | Water 24x500ml | Choc Bar | Red Wine 75cl | Cat Food | Tortillas | Peanut Btr | Salmon Fillet"
  names_shop: "* Hardware | * Pharmacy | * Books | * Store | * Outfitters | * Enterprise | * Stationery |
    * Home & Garden | * Sports | * Fashion | * Drug Store | * Pet Supplies | * Toys | * Florist | * Department Store |
    * Discount | * Gifts | * Trading"
  goods_shop: "T-Shirt | Batteries | Shampoo | Notebook | Screws | Socks | Vitamins | Paint brush | Jeans | Toothpaste |
    Pain Relief 24s | Light Bulb E27 | Masking Tape | Glue Stick | Phone Charger | Greeting Card | Paperback |
    Magazine | Sneakers | Hoodie | Towel | Candle | Potting Mix 25L | Padlock | Sandpaper P120 | Marker Pen |
    A4 Folder | Sunscreen SPF50 | Prescription | Dog Treats | Storage Box | Key Cutting | Stamps | Photocopy |
    Gift Wrap"
  names_fuel: "* Service Station | * Fuel | * Petroleum | * Gas & Go | * Truck Stop | * Filling Station | * Oil |
    * Services"
  goods_fuel: "Unleaded [L] | Diesel [L] | Premium [L] | Car wash | Coffee | AdBlue | Screen wash | Motor oil 1L |
    Energy drink | Sandwich | Chewing gum | Air | Snack | Ice bag"
  names_transit: "* Parking | * Taxi | * Rail | * Cinema | * Museum | * Cabs | * Car Park | * Transit | * Coaches |
    * Ferries | * Theatre | * Tollway | * Garage | * Zoo"
  goods_transit: "Parking fee | Fare | Adult ticket | Day pass | Toll | Single | Return | Off-peak return |
    Child ticket | Short stay | Parking {=%} hrs | Meter fare | Airport fee | Extras | Admission | Seat reservation |
    Weekly pass | Top-up | Waiting time | Luggage"

  tables_energy: "Meter readings ; Meter = {~=########} ; Previous = {=1####} ; Current = {=2####} ; Usage = {=%##} kWh
    | Your usage ; Read date = {past} ; Type = Actual ; Reading = {=#####} ; Units used = {=%##} |
    Usage history ; From = {start} ; To = {end} ; Days = {=3#} ; Consumption = {=%##} ; Cost = {other_sum} |
    Meter details ; Serial No. = {~=?##?#####} ; Date = {past} ; Start read = {=3###} ; End read = {=4###} ; Multiplier
    = 1 ; Total = {=%##} | Payments received ; Date = {past} ; Method = Direct Debit ; Amount = {other_sum}"
  tables_telecom: "Itemised calls ; Date = {past} ; Time = {earlier} ; Number = {phones} ; Duration = {=0#:3#} ; Cost =
    {charge} |
    Usage summary ; Line = {phones} ; Minutes = {=%##} ; Texts = {=%#} ; Data = {=%.#} GB ; Total = {charge} |
    Call details ; Date = {past} ; Destination = {place} ; Mins = {=%#} ; Amount = {charge} |
    Data usage ; Date = {past} ; Volume = {=%##} MB ; Allowance = Included ; Charge = {zero}"
  tables_account: "Account aging ; Current = {other_sum} ; 1-30 Days = {other_sum} ; 31-60 Days = {zero} ; 61-90 Days =
    {zero} ; Over 90 = {zero} |
    Other open invoices ; Document = {references} ; Date = {past} ; Open amount = {other_sum} |
    Recent payments ; Date = {past} ; Reference = {references} ; Method = {methods} ; Amount = {other_sum} |
    Time sheet ; Date = {past} ; Staff = {people} ; Hours = {=%.#} |
    Shipments ; Shipped = {past} ; Carrier = {carriers} ; Tracking No. = {=############} ; Weight = {=%#} kg"

  hotel.title_invoice: "Guest Folio | Invoice | Information Invoice | Folio | Tax Invoice | Guest Bill | Hotel Invoice |
    Guest Account | Copy of Invoice"
  hotel.invoice_number: "Folio No. | Invoice No. | Folio # | Bill No. | Folio Number | Folio/Invoice No. | Folio ID"
  hotel.customer: "Guest | Guest Name | Company | Bill To | Name"
  hotel.col_amount: "Charges | Debit | Amount | Debits | Charge"
  hotel.total: "Total | Total Charges | Folio Total | Total incl. {tax} | Total for stay | Total Bill"
  hotel.notes: "We hope you enjoyed your stay. | Guest Signature ______________ |
    I remain personally liable for this bill. | Check-out time is 11:00. | You earned {=%###} points on this stay. |
    Book your next stay at {web}. | Have you returned your key card? | We wish you a safe journey."
  utility_bill.title_invoice: "Your Bill | Bill | Statement | Monthly Statement | Tax Invoice | Account Summary |
    Utility Bill | Your monthly bill | Billing Statement"
  utility_bill.invoice_number: "Bill Number | Bill No. | Statement Number | Invoice Number | Bill reference | Bill ID |
    Statement #"
  utility_bill.date: "Bill Date | Statement Date | Billing Date | Date of bill | Issue Date | Bill issued |
    Date mailed | Bill prepared on"
  utility_bill.total: "Total Current Charges | Total for this bill | Total Charges | Bill Total |
    Your charges this period | Total bill amount | This month's total"
  utility_bill.notes: "In an emergency call {phones}, 24 hours a day. | Your estimated annual cost is {other_sum}. |
    Having trouble paying? We can help. | Go paperless at {web}. | Your contract ends on {future}. |
    A late charge of {fee} is added after the due date. | Your average daily cost was {charge}. |
    Moving home? Tell us two days before. | You could save {part} a year on another plan. |
    If we cannot settle a complaint, you may contact the ombudsman."
  restaurant.title_receipt: "Guest Check | Bill | Check | Table Bill | Dine In | Receipt | Your Bill"
  restaurant.till_notes: "Service not included | Thank you for dining with us | Please pay your server |
    Gratuity is at your discretion | Book a table: {phone} | Happy hour 4-7pm daily |
    Please tell us about any allergies | Signature ______________ | 18% is added for parties of 6 or more |
    Split 2 ways: {part} each"
  transit.title_receipt: "Parking Receipt | Ticket | Taxi Receipt | Fare Receipt | Pay & Display | Travel Ticket |
    Admission Ticket | Toll Receipt | E-Ticket"
  transit.receipt_number: "Ticket No. | Ticket | Receipt No. | Trip # | Serial No. | Ticket ID | Trans No."
  transit.till_total: "Total | Fee Paid | Fare | Amount Paid | Total Fare | Parking Fee | Price | Paid | Fee |
    Ticket Price"
  transit.till_notes: "Display this side up on dashboard | Not transferable | Please exit within 15 minutes |
    Vehicles are parked at owner's risk | Retain ticket for inspection | Valid on day of issue only |
    Lost ticket fee {fee} | Have a safe journey | Issued subject to conditions of carriage | Lost property: {phone}"

local:
  numbers: "1,234.56 | 1,234.56 | 1234.56"
  money: "$# | $# | $ #"
  streets: "{=%##} {last} {street_kinds} | {=%#} {Word} {street_kinds} | {=%###} {last} {street_kinds} |
    PO Box {=%###} | {=%#} {Brand_heads} {street_kinds} | {=%##} {place} {street_kinds} |
    {=%#}-{=%#} {last} {street_kinds} | {=%###} N {last} {street_kinds}"
  street_kinds: "Street | Road | Avenue | St | Rd | Drive | Lane | Blvd | Ave | Way | Court | Place | Parkway |
    Highway | Square | Close | Terrace | Crescent | Dr. | Boulevard"
  premises: "Suite {=%##} | Unit {=%#} | {last} Business Park | Level {=%} | {last} House | Floor {=%#} |
    Building {=?} | {last} Industrial Estate | Ste. {=%##} | {Coined} Tower | Block {=?}, Unit {=%} | Ground Floor"
  legal_forms: "* Ltd | * Ltd | * Limited | * Limited | * Ltd. | * Ltd. | * LLP | * PLC | * plc | * & Co. |
    * & Co. Ltd | * Group Ltd | * Holdings Limited | * Company Limited"
  tax_names: "VAT"
  banks: "{last} Bank | HSBC | Bank of {city} | Barclays | Citibank | First National Bank | {Coined} Bank |
    {city} Savings Bank | {last} Credit Union | Standard Chartered | Commercial Bank of {city} |
    {Brand_heads} Trust Bank"
  phones: "0{=%### ######} | (0{=%#}) {=### ####}"
  domains: ".com | .com | .net | .io"
  registry: "Company No. = {~=########} | Reg. No. = {~=#######} | Company Number = {~=########} |
    Registration No. = {~=#########} | Co. Reg. = {~=#######} | Licence No. = {~=??-#####} |
    Business ID = {~=#######-#}"
  accounts: "Account No. = {~=########} ; Sort Code = {~=##-##-##} |
    Sort Code = {~=##-##-##} ; Account Number = {~=########} | A/C = {~=##########} ; Branch Code = {~=####} |
    Bank Account = {~=###-######-###}"
  in_words: "Amount in words: {words} and {cents}/100 only | Total in words: {words} and {cents}/100 |
    Say: {code} {words} and {cents}/100 only | Amount chargeable (in words): {code} {words} only"
  number_words: "zero | one | two | three | four | five | six | seven | eight | nine | ten | eleven | twelve |
    thirteen | fourteen | fifteen | sixteen | seventeen | eighteen | nineteen | twenty | thirty | forty | fifty |
    sixty | seventy | eighty | ninety | one hundred | two hundred | three hundred | four hundred | five hundred |
    six hundred | seven hundred | eight hundred | nine hundred | thousand | million"

countries:
  US:
    share: 16
    currency: USD
    layouts: {modern: 7, ledger: 2, typewritten: 1.8}
    chances: {letter_paper: 1, tax_included: 0.02, tax_free: 0.42, tax_table: 0, till_tax_table: 0, gross_column: 0,
      net_is_subtotal: 0.95, footer: 0.12, twelve_hours: 0.85, tip: 0.45, split_tax: 0.08, sign_in_cells: 0.65, payment_slip: 0.1}
    local:
      rates: "8.25 | 6 | 7 | 8.875 | 6.25 | 9.5 | 7.75 | 10.1 | 5"
      tax_names: "Tax | Sales Tax | Tax | Sales Tax | Sales tax | State Tax | Local Tax"
      split_taxes: "State Tax 6 + City Tax 2.5 | State Tax 4 + County Tax 4.5 | Sales Tax 6.25 + Local Tax 2 |
        Tax1 7 + Tax2 1"
      country_names: "USA | United States"
      cities: "Austin, TX | Chicago, IL | New York, NY | San Jose, CA | Denver, CO | Richmond, Virginia | {place}, OH |
        {place}, FL | {place}, WA | {place}, NC"
      towns: "{city} {=#####} | {city} {=#####-####}"
      legal_forms: "*, Inc. | * LLC | * Inc. | *, LLC | * Corporation | * Co. | * Company | * Corp. | *, Inc |
        * Incorporated | *, L.L.C. | * LLP | *, P.C. | * PLLC | *, L.P. | * & Co. | * USA, Inc."
      phones: "({=%##}) {=###-####} | {=%##-###-####}"
      dates: "MM/dd/yyyy | MMMM d, yyyy | MMM d, yyyy | M/d/yyyy | MM/dd/yy | M/d/yy | yyyy-MM-dd | dd-MMM-yyyy |
        MMMM d°, yyyy"
      till_dates: "MM/dd/yyyy | MM/dd/yy | M/d/yyyy | M/d/yy | MMM d, yyyy | ddMMM''yy | dd-MMM-yyyy"
      negatives: "-# | -# | (#)"
      registry: "EIN = {~=##-#######} | DUNS = {~=#########} | Federal Tax ID = {~=##-#######} | FEIN = {~=##-#######} |
        License # = {~=######}"
      accounts: "Routing = {~=#########} ; Account = {~=##########} |
        ABA = {~=#########} ; Account No. = {~=##########} |
        Account Number = {~=############} ; Routing Number = {~=#########}"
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
      registry: "Registered in England No. = {~=########} | Company No. = {~=########} |
        Company Registration Number = {~=0#######} | EORI = GB{~=#########}000 | UTR = {~=##########} |
        Registered in Scotland = SC{~=######}"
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
      legal_forms: "* Ltd | * Limited | * Limited | * DAC | * Ireland Limited | * Unlimited Company | * Teoranta"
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
      legal_forms: "* Inc. | * Ltd. | * Corp. | * Limited | * Canada Inc. | * ULC | * LLP"
      domains: ".ca | .com"
      vat_masks: "######### ###### | ###############"
      till_dates: "yyyy-MM-dd | MM/dd/yyyy | yyyy/MM/dd | dd/MM/yy"
    wording:
      vat_id: "GST/HST No. | HST # | Business Number | GST # | GST Reg. No. | HST Registration No. | BN |
        GST/HST Registration | HST No."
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
      legal_forms: "* Pty Ltd | * Pty. Ltd. | * Pty Limited | * P/L | * Ltd | The Trustee for * Trust"
      domains: ".com.au"
      vat_masks: "## ### ### ###"
      accounts: "BSB = {~=###-###} ; Account = {~=########}"
    wording:
      vat_id: "ABN | A.B.N. | ABN No. | Our ABN | ABN # | Australian Business Number"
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
      legal_forms: "* Pvt. Ltd. | * Private Limited | * Pvt Ltd | * Limited | * LLP | M/s * | * (P) Ltd. |
        * India Pvt. Ltd."
      domains: ".in | .com"
      vat_masks: "###############"
      registry: "PAN = {~=?????####?} | CIN = {~=U#####??20##PTC######} | State Code = {~=2#} |
        FSSAI = {~=1#############}"
      accounts: "A/c No. = {~=############} ; IFSC = {~=????0######}"
    wording:
      vat_id: "GSTIN | GST No. | GSTIN/UIN | GSTIN No. | GST Registration No | GST IN | Company's GSTIN | GST Number"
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
      legal_forms: "* Sdn Bhd | * Sdn. Bhd. | * (M) Sdn Bhd | * SDN BHD | * Berhad | * S/B | * Enterprise | * PLT"
      vat_masks: "############"
      registry: "Co. No. = ({~=######-?})"
    wording:
      vat_id: "GST ID | GST Reg No | GST No. | SST No. | GST Reg. No. | GST ID No | SST ID | Service Tax No."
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
  NZ:
    share: 0.5
    currency: NZD
    layouts: {modern: 6, parties: 3, ledger: 1, letter: 1}
    local:
      rates: "15"
      tax_names: "GST"
      money: "$# | NZ$# | NZD #"
      country_names: "New Zealand"
      cities: "Auckland | Wellington | Christchurch | Hamilton | Dunedin"
      towns: "{city} {=####}"
      domains: ".co.nz"
      vat_masks: "###-###-###"
      accounts: "Bank Account = {~=##-####-#######-00}"
    wording:
      vat_id: "GST No. | GST Number | GST Reg No | GST #"
  ZA:
    share: 0.6
    faker: en_GB
    currency: ZAR
    price_level: 10
    layouts: {modern: 6, parties: 3, ledger: 1, letter: 1}
    local:
      rates: "15 | 14"
      money: "R # | R# | ZAR #"
      numbers: "1,234.56 | 1 234.56 | 1 234,56"
      dates: "yyyy/MM/dd | dd/MM/yyyy | d MMMM yyyy"
      country_names: "South Africa"
      cities: "Johannesburg | Cape Town | Durban | Pretoria"
      towns: "{city} {=####}"
      legal_forms: "* (Pty) Ltd | * CC | * Ltd"
      domains: ".co.za"
      vat_masks: "##########"
      registry: "Reg. No. = {~=20##/######/07}"
  PH:
    share: 0.4
    faker: en_US
    currency: PHP
    price_level: 25
    layouts: {modern: 6, parties: 3, ledger: 1, letter: 1}
    chances: {twelve_hours: 0.6, service_charge: 0.3}
    local:
      rates: "12"
      money: "PHP # | Php # | P#"
      dates: "MM/dd/yyyy | MMMM d, yyyy"
      till_dates: "MM/dd/yyyy | yyyy-MM-dd"
      country_names: "Philippines"
      cities: "Makati City | Quezon City | Cebu City | Pasig City"
      towns: "{city} {=%###}"
      legal_forms: "*, Inc. | * Corporation | * Corp."
      domains: ".com.ph | .ph"
      vat_masks: "###-###-###-###"
    wording:
      vat_id: "VAT Reg. TIN | TIN | VAT REG TIN"
  HK:
    share: 0.8
    faker: en_GB
    currency: HKD
    price_level: 6
    layouts: {modern: 6, parties: 3, ledger: 1, letter: 1}
    chances: {tax_free: 1, tax_free_till: 1, service_charge: 0.6, in_words: 0.3}
    local:
      rates: "0"
      tax_names: "Tax"
      money: "HK$# | HKD # | HK$ # | $#"
      country_names: "Hong Kong | Hong Kong SAR"
      first: "Wai Man | Ka Ho | Mei Ling | Kelvin | Winnie | Chi Keung | Grace | Siu Fung | Eric | Carmen"
      last: "Chan | Wong | Cheung | Lau | Leung | Tsang | Yip | Kwong | Lee | Ng | Chow | Yuen"
      cities: "Kowloon | Wan Chai | Central | Kwun Tong | Tsuen Wan | Sheung Wan"
      place: "{cities}"
      streets: "Flat {=?}, {=%#}/F, {last} Building / {=%##} {last} Road |
        Room {=%#0#}, {Brand_heads} Centre / {=%#} {last} Street"
      towns: "{city}, Hong Kong"
      legal_forms: "* Limited | * Co., Ltd. | * Company Limited | * (HK) Ltd."
      phones: "+852 {=2### ####} | {=3### ####}"
      domains: ".com.hk | .hk | .com"
      registry: "BR No. = {~=########} | CR No. = {~=#######}"
  AE:
    share: 0.9
    faker: en_US
    currency: AED
    price_level: 3
    layouts: {modern: 6, parties: 3, ledger: 1, letter: 1}
    chances: {customer_vat_id: 0.8, gross_column: 0.5, in_words: 0.5}
    local:
      rates: "5"
      money: "AED # | # AED | Dhs #"
      country_names: "United Arab Emirates | UAE | U.A.E."
      cities: "Dubai | Abu Dhabi | Sharjah | Ajman"
      first: "Ahmed | Mohammed | Fatima | Khalid | Omar | Aisha | Yousef | Layla | Hassan | Noor | Salem | Mariam |
        Rajesh | Tariq"
      last: "Al Mansoori | Al Hashimi | Al Noor | Haddad | Al Balushi | Khan | Al Falah | Rahman | Al Safa | Nasser |
        Al Harbi | Menon | Al Waha | Bin Saeed"
      place: "Al {Coined} | {cities}"
      streets: "P.O. Box {=%####} | Office {=%##}, {last} Building | Building {=%##}, Road {=%###} | {last} Street"
      towns: "{city} | Al {Coined}, {city}"
      legal_forms: "* LLC | * L.L.C | * FZE | * FZ-LLC | * FZCO | * PJSC | * Est."
      phones: "+971 {=% ### ####} | 0{=% #######}"
      domains: ".ae | .com"
      vat_masks: "###############"
      iban_accounts: "0##0000############"
    wording:
      vat_id: "TRN | TRN No. | VAT TRN | Tax Registration Number | Supplier TRN | TRN #"
      customer_vat_id: "Customer TRN | Buyer TRN | Client TRN"
  SA:
    share: 0.3
    locale: ar_SA
    faker: en_US
    currency: SAR
    price_level: 3
    layouts: {modern: 6, parties: 3, ledger: 1, letter: 1}
    chances: {customer_vat_id: 0.8, gross_column: 0.5}
    local:
      rates: "15 | 5"
      money: "SAR # | # SAR | SR #"
      country_names: "Saudi Arabia | KSA"
      cities: "Riyadh | Jeddah | Dammam"
      first: "Ahmed | Mohammed | Fatima | Khalid | Omar | Aisha | Yousef | Layla | Hassan | Noor | Salem | Mariam |
        Rajesh | Tariq"
      last: "Al Mansoori | Al Hashimi | Al Noor | Haddad | Al Balushi | Khan | Al Falah | Rahman | Al Safa | Nasser |
        Al Harbi | Menon | Al Waha | Bin Saeed"
      place: "Al {Coined} | {cities}"
      streets: "P.O. Box {=%####} | Office {=%##}, {last} Building | Building {=%##}, Road {=%###} | {last} Street"
      towns: "{city} | Al {Coined}, {city}"
      legal_forms: "* Co. Ltd. | * Est. | * Company | * LLC"
      phones: "+966 {=1# ### ####}"
      domains: ".com.sa | .sa"
      registry: "C.R. = {~=10########}"
      vat_masks: "###############"
      iban_accounts: "%00000##############"
  BH:
    share: 0.2
    locale: ar_BH
    faker: en_US
    currency: BHD
    price_level: 0.4
    layouts: {modern: 6, parties: 3, ledger: 1, letter: 1}
    chances: {gross_column: 0.4, whole_amounts: 0}
    local:
      rates: "10 | 5"
      money: "BHD # | BD # | # BHD"
      country_names: "Kingdom of Bahrain | Bahrain"
      cities: "Manama | Muharraq | Riffa"
      first: "Ahmed | Mohammed | Fatima | Khalid | Omar | Aisha | Yousef | Layla | Hassan | Noor | Salem | Mariam |
        Rajesh | Tariq"
      last: "Al Mansoori | Al Hashimi | Al Noor | Haddad | Al Balushi | Khan | Al Falah | Rahman | Al Safa | Nasser |
        Al Harbi | Menon | Al Waha | Bin Saeed"
      place: "Al {Coined} | {cities}"
      streets: "P.O. Box {=%####} | Office {=%##}, {last} Building | Building {=%##}, Road {=%###} | {last} Street"
      towns: "{city} | Al {Coined}, {city}"
      legal_forms: "* W.L.L. | * B.S.C. | * S.P.C."
      phones: "+973 {=17## ####}"
      domains: ".bh | .com"
      registry: "CR No. = {~=#####-#}"
      vat_masks: "###############"
      iban_accounts: "????0000##########"
  OM:
    share: 0.2
    locale: ar_OM
    faker: en_US
    currency: OMR
    price_level: 0.4
    layouts: {modern: 6, parties: 3, ledger: 1, letter: 1}
    chances: {gross_column: 0.4, whole_amounts: 0}
    local:
      rates: "5"
      money: "OMR # | RO # | # OMR"
      country_names: "Sultanate of Oman | Oman"
      cities: "Muscat | Sohar | Salalah"
      first: "Ahmed | Mohammed | Fatima | Khalid | Omar | Aisha | Yousef | Layla | Hassan | Noor | Salem | Mariam |
        Rajesh | Tariq"
      last: "Al Mansoori | Al Hashimi | Al Noor | Haddad | Al Balushi | Khan | Al Falah | Rahman | Al Safa | Nasser |
        Al Harbi | Menon | Al Waha | Bin Saeed"
      place: "Al {Coined} | {cities}"
      streets: "P.O. Box {=%####} | Office {=%##}, {last} Building | Building {=%##}, Road {=%###} | {last} Street"
      towns: "{city} | Al {Coined}, {city}"
      legal_forms: "* LLC | * SAOC | * SPC"
      phones: "+968 {=24## ####}"
      domains: ".om | .com"
      registry: "C.R. No. = {~=#######}"
      vat_masks: "OM##########"
  KW:
    share: 0.2
    locale: ar_KW
    faker: en_US
    currency: KWD
    price_level: 0.3
    layouts: {modern: 6, parties: 3, ledger: 1, letter: 1}
    chances: {tax_free: 1, tax_free_till: 1, whole_amounts: 0}
    local:
      rates: "0"
      tax_names: "Tax"
      money: "KWD # | KD # | # KWD"
      country_names: "Kuwait"
      cities: "Kuwait City | Hawally | Salmiya"
      first: "Ahmed | Mohammed | Fatima | Khalid | Omar | Aisha | Yousef | Layla | Hassan | Noor | Salem | Mariam |
        Rajesh | Tariq"
      last: "Al Mansoori | Al Hashimi | Al Noor | Haddad | Al Balushi | Khan | Al Falah | Rahman | Al Safa | Nasser |
        Al Harbi | Menon | Al Waha | Bin Saeed"
      place: "Al {Coined} | {cities}"
      streets: "P.O. Box {=%####} | Office {=%##}, {last} Building | Building {=%##}, Road {=%###} | {last} Street"
      towns: "{city} | Al {Coined}, {city}"
      legal_forms: "* W.L.L. | * Co. | * K.S.C."
      phones: "+965 {=2### ####}"
      domains: ".com.kw | .com"
      iban_accounts: "????000000000000##########"
  GR:
    share: 0.5
    has_tills: false
    locale: el_GR
    faker: en_US
    currency: EUR
    layouts: {modern: 6, parties: 3, ledger: 1, letter: 1}
    chances: {customer_vat_id: 0.8, tax_free: 0.25, totals_in_a_row: 0.25}
    local:
      rates: "24 13 6"
      money: "# € | €# | EUR #"
      numbers: "1.234,56 | 1,234.56"
      country_names: "Greece"
      first: "Georgios | Maria | Dimitrios | Eleni | Nikolaos | Katerina | Ioannis | Sofia | Kostas | Vasiliki"
      last: "Papadakis | Nikolaou | Georgiou | Vlachos | Oikonomou | Karagiannis | Makris | Antoniou | Pappas |
        Stavridis | Alexiou | Dimitriadis"
      cities: "Athens | Thessaloniki | Piraeus | Patras | Heraklion | Larissa"
      place: "{cities}"
      streets: "{=%#} {last} Str. | {last} {=%#} | {=%##} {last} Ave."
      towns: "{=%## ##} {city}"
      legal_forms: "* S.A. | * P.C. | * IKE | * O.E. | * Ltd | * Single Member P.C."
      phones: "+30 {=21# ### ####}"
      domains: ".gr"
      registry: "Tax Office = {city} | GEMI No. = {~=############}"
      vat_masks: "EL######### | #########"
      iban_accounts: "01#####################"
  HR:
    share: 0.4
    has_tills: false
    locale: hr_HR
    currency: EUR
    layouts: {modern: 6, parties: 3, ledger: 1, letter: 1}
    chances: {customer_vat_id: 0.8, tax_free: 0.25, tax_table: 0.5}
    local:
      rates: "25 13 5"
      money: "# € | # EUR"
      streets: "{road} {=%#} | {road} {=%} | {road} {=%##}"
      numbers: "1.234,56 | 1 234,56 | 1,234.56 | 1234.56"
      dates: "dd.MM.yyyy | dd/MM/yyyy | yyyy-MM-dd | d MMMM yyyy | d.M.yyyy"
      country_names: "Croatia"
      towns: "{=%#000} {city}"
      legal_forms: "* d.o.o. | * d.o.o. | * d.d. | * j.d.o.o."
      phones: "+385 {=% #### ###}"
      domains: ".hr"
      registry: "MBS = {~=0########} | MB = {~=0#######}"
      vat_masks: "HR########### | ###########"
      iban_accounts: "2######11########"
    wording:
      vat_id: "VAT ID | OIB | VAT No. | OIB/VAT | PIN (OIB)"
  CZ:
    share: 0.5
    has_tills: false
    locale: cs_CZ
    currency: CZK
    price_level: 15
    layouts: {parties: 8, modern: 2}
    chances: {customer_vat_id: 0.8, tax_free: 0.25, tax_table: 0.7, gross_column: 0.6, rounding: 0.3}
    local:
      rates: "21 12 | 21 15 10"
      money: "# CZK | # Kč | CZK #"
      streets: "{road} {=%#} | {road} {=%} | {road} {=%##}"
      numbers: "1.234,56 | 1 234,56 | 1,234.56 | 1234.56"
      dates: "dd.MM.yyyy | dd/MM/yyyy | yyyy-MM-dd | d MMMM yyyy | d.M.yyyy"
      country_names: "Czech Republic | Czechia"
      towns: "{=%## ##} {city}"
      legal_forms: "* s.r.o. | *, s.r.o. | * a.s. | *, spol. s r.o."
      phones: "+420 {=%## ### ###}"
      domains: ".cz"
      registry: "ID No. = {~=2#######} | IČO = {~=2#######} | Reg. No. = {~=2#######}"
      accounts: "Bank account = {~=##########/0#00} ; Variable symbol = {=########}"
      vat_masks: "CZ########"
      iban_accounts: "0%00000000##########"
    wording:
      vat_id: "VAT ID | VAT No. | DIČ | Tax ID | VAT Reg. No."
  RO:
    share: 0.3
    has_tills: false
    locale: ro_RO
    currency: RON
    price_level: 4
    layouts: {parties: 8, modern: 2}
    chances: {customer_vat_id: 0.8, tax_free: 0.25}
    local:
      rates: "19 9 | 21 11"
      money: "# RON | # lei | RON #"
      streets: "{road} {=%#} | {road} {=%} | {road} {=%##}"
      numbers: "1.234,56 | 1 234,56 | 1,234.56 | 1234.56"
      dates: "dd.MM.yyyy | dd/MM/yyyy | yyyy-MM-dd | d MMMM yyyy | d.M.yyyy"
      country_names: "Romania"
      towns: "{=######} {city}"
      legal_forms: "* SRL | * S.R.L. | S.C. * S.R.L. | * S.A."
      phones: "+40 {=7## ### ###}"
      domains: ".ro"
      registry: "Reg. Com. = {~=J##/####/20##}"
      vat_masks: "RO########"
      iban_accounts: "????0000############"
  EE:
    share: 0.3
    has_tills: false
    locale: et_EE
    currency: EUR
    layouts: {modern: 6, parties: 3, ledger: 1, letter: 1}
    chances: {footer: 2}
    local:
      rates: "22 9 | 20 9 | 24"
      money: "# € | # EUR | €#"
      streets: "{road} {=%#} | {road} {=%} | {road} {=%##}"
      numbers: "1.234,56 | 1 234,56 | 1,234.56 | 1234.56"
      dates: "dd.MM.yyyy | dd/MM/yyyy | yyyy-MM-dd | d MMMM yyyy | d.M.yyyy"
      country_names: "Estonia"
      cities: "Tallinn | Tartu | Pärnu | Narva"
      place: "{cities}"
      road: "{last} tee | {last} tn | {last} mnt"
      towns: "{=%####} {city}"
      legal_forms: "* OÜ | OÜ * | * AS | AS *"
      phones: "+372 {=5### ####}"
      domains: ".ee | .eu"
      registry: "Registry code = {~=1#######}"
      vat_masks: "EE#########"
      iban_accounts: "220022##########"
  DK:
    share: 0.5
    has_tills: false
    locale: da_DK
    currency: DKK
    price_level: 7
    layouts: {letter: 5, modern: 5}
    chances: {footer: 2, totals_in_a_row: 0.2}
    local:
      rates: "25"
      money: "DKK # | # DKK | kr. #"
      streets: "{road} {=%#} | {road} {=%} | {road} {=%##}"
      numbers: "1.234,56 | 1 234,56 | 1,234.56 | 1234.56"
      dates: "dd.MM.yyyy | dd/MM/yyyy | yyyy-MM-dd | d MMMM yyyy | d.M.yyyy"
      country_names: "Denmark"
      towns: "{=%###} {city} | DK-{=%###} {city}"
      legal_forms: "* ApS | * A/S | * I/S"
      phones: "+45 {=%# ## ## ##}"
      domains: ".dk"
      registry: "P No. = {~=10########}"
      accounts: "Reg. No. = {~=####} ; Account No. = {~=##########}"
      vat_masks: "DK######## | DK ## ## ## ## | ########"
      iban_accounts: "%#############"
    wording:
      vat_id: "VAT No. | CVR | CVR No. | VAT Reg. No. | CVR/VAT"
  FI:
    share: 0.3
    has_tills: false
    locale: fi_FI
    currency: EUR
    layouts: {letter: 5, modern: 5}
    chances: {footer: 2, payment_slip: 0.4}
    local:
      rates: "24 14 10 | 25.5 14"
      money: "# € | # EUR"
      streets: "{road} {=%#} | {road} {=%} | {road} {=%##}"
      numbers: "1.234,56 | 1 234,56 | 1,234.56 | 1234.56"
      dates: "dd.MM.yyyy | dd/MM/yyyy | yyyy-MM-dd | d MMMM yyyy | d.M.yyyy"
      country_names: "Finland"
      towns: "{=###}00 {city}"
      legal_forms: "* Oy | * Oyj | Oy * Ab | * Ky"
      phones: "+358 {=%# ### ####}"
      domains: ".fi"
      registry: "Business ID = {~=#######-#}"
      vat_masks: "FI########"
      iban_accounts: "%#############"
  "NO":
    share: 0.4
    has_tills: false
    locale: nb_NO
    faker: no_NO
    currency: NOK
    price_level: 9
    layouts: {letter: 5, modern: 5}
    chances: {payment_slip: 0.3}
    local:
      rates: "25 15 12"
      money: "NOK # | # NOK | kr #"
      streets: "{road} {=%#} | {road} {=%} | {road} {=%##}"
      numbers: "1.234,56 | 1 234,56 | 1,234.56 | 1234.56"
      dates: "dd.MM.yyyy | dd/MM/yyyy | yyyy-MM-dd | d MMMM yyyy | d.M.yyyy"
      country_names: "Norway"
      towns: "{=####} {city}"
      legal_forms: "* AS | * AS | * ASA | * DA"
      phones: "+47 {=%# ## ## ##}"
      domains: ".no"
      accounts: "Account No. = {~=####.##.#####} ; KID = {=##########}"
      vat_masks: "NO#########MVA | NO ### ### ### MVA"
      iban_accounts: "%##########"
