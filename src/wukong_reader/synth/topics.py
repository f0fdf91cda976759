"""The facts that a page can state as a key and a value, and the ways to ask for them."""

from dataclasses import dataclass
from random import Random


@dataclass(frozen=True)
class Topic:
    """A fact's wordings. `keys` and `nouns` hold alternatives separated by `|`; `value` names a phrase in `wording`."""

    keys: str
    value: str
    nouns: str

    def key(self, random: Random) -> str:
        return random.choice(self.keys.split("|"))

    def question(self, random: Random) -> str:
        return random.choice(_QUESTIONS).format(random.choice(self.nouns.split("|")))


_QUESTIONS = ("What is the {}?", "What does the page give as the {}?", "Which {} is stated?", "Find the {}.")

TOPICS = {
    "invoice": Topic("Invoice No.|Invoice number|Invoice ID", "code", "invoice number|number of the invoice"),
    "order": Topic("Order No.|Purchase order|Your order", "code", "order number|purchase order"),
    "account": Topic("Account|Account No.|Customer ID", "code", "account number|customer number"),
    "reference": Topic("Reference|Our ref|File No.", "code", "file reference|reference code"),
    "receipt": Topic("Receipt No.|Transaction|Sale No.", "code", "receipt number|transaction number"),
    "tracking": Topic("Tracking No.|Consignment|Waybill", "code", "tracking number|consignment number"),
    "date": Topic("Date|Issued|Date of issue", "date", "date of issue|date of the document"),
    "due": Topic("Due date|Pay by|Payment due", "date", "due date|deadline for payment"),
    "needed": Topic("Needed by|Required by|Target date", "date", "target date|date it is needed by"),
    "time": Topic("Time|Time of day", "time", "time|time of day"),
    "customer": Topic("Customer|Client|Sold to", "organisation", "customer|name of the client"),
    "supplier": Topic("Preferred supplier|Preferred vendor", "organisation", "preferred supplier|preferred vendor"),
    "billing": Topic("Bill to|Billing address|Invoice to", "address", "billing address|address for the bill"),
    "shipping": Topic("Ship to|Deliver to|Delivery address", "address", "delivery address|shipping address"),
    "phone": Topic("Phone|Telephone|Tel.", "phone", "phone number|telephone number"),
    "email": Topic("Email|E-mail|Contact email", "email", "email address|contact email"),
    "terms": Topic("Terms|Payment terms", "terms", "payment term|credit period"),
    "payment": Topic("Paid by|Payment|Tender", "payment", "payment method|means of payment"),
    "department": Topic("Department|Division|Team", "department", "department|division"),
    "requester": Topic("Requested by|Applicant|Raised by", "role", "role of the applicant|requester"),
    "approver": Topic("Approved by|Authorised by|Checked by", "role", "approver|role of the approver"),
    "author": Topic("From|Written by|Prepared by", "role", "author|role of the writer"),
    "chair": Topic("Chair|Chaired by|Led by", "role", "chair|role of the chair"),
    "audience": Topic("To|For|Attention", "audience", "audience|intended reader"),
    "copy": Topic("Copy to|Cc|Copies", "audience", "recipient of a copy|copied party"),
    "subject": Topic("Subject|Re|Regarding", "subject", "subject|subject line"),
    "priority": Topic("Priority|Urgency", "priority", "priority|level of urgency"),
    "status": Topic("Status|Stage", "status", "status|current stage"),
    "room": Topic("Location|Venue|Site", "room", "location|venue"),
    "carrier": Topic("Carrier|Shipped via|Haulier", "carrier", "carrier|shipping service"),
    "weight": Topic("Weight|Gross weight", "weight", "weight|gross weight"),
    "parcels": Topic("Parcels|Packages|No. of boxes", "count", "number of parcels|package count"),
    "till": Topic("Till|Register|Lane", "count", "till number|register"),
    "budget": Topic("Budget|Estimated cost|Cost limit", "money", "budget|estimated cost"),
    "remarks": Topic("Remarks|Notes|Comments", "remark", "remark|comment"),
    "sent": Topic("Shipped on|Delivered|Dispatch date", "date", "date of delivery|day the goods were sent"),
    "limit": Topic("Credit limit|Account limit", "money", "credit limit|limit of the account"),
    "paid": Topic("Last payment|Previous invoice|Paid this year", "money", "earlier amount|amount paid before"),
    "included": Topic("Tax included|Of which VAT|Includes tax", "money", "tax included|tax in the total"),
    "subtotal": Topic("Subtotal|Net amount|Before tax", "money", "subtotal|amount before tax"),
    "tax": Topic("Tax|VAT|Sales tax", "money", "tax|amount of tax"),
    "total": Topic("Total|Amount due|Grand total", "money", "total|total amount"),
}
