"""The words by which business documents name themselves, in the languages that are most often met."""

import re

from wukong_reader.page import Page
from wukong_reader.page.spacing import join_words

_BILLS = (
    r"invoice|receipt|bill|(?:credit|debit) (?:note|memo)|\w*rechnung|quittung|gutschrift|\w*beleg|kassenbon|facture|"
    r"avoir|reçu|quittance|note d.honoraires|factura|recibo|boleta|fatt?ura|ricevuta|scontrino|nota fiscal|"
    r"nota d[ei] cr[eé]dito|\w*factuur|creditnota|\w*faktura|rachunek|paragon|kvitto|kvittering|lasku|kuitti|számla|"
    r"factură|račun|sąskaita|rēķins|arve|daňový doklad|τιμολόγιο|сч[её]т|фактура|рахунок|hóa đơn|faktur|فاتورة|חשבונית"
)
_UNSPACED_BILLS = r"发 ?票|發 ?票|收 ?据|收 ?據|账 ?单|請 ?求 ?書|領 ?収 ?[書証]|계산서|영수증|청구서|ใบกำกับภาษี|ใบแจ้งหนี้"
_OTHERS = (
    r"agreement|contract|order|quote|quotation|offer|statement|reminder|delivery note|certificate|\w*vertrag|"
    r"\w*vereinbarung|bestellung|auftrag\w*|angebot|mahnung|lieferschein|contrat|commande|devis|contrat[ot]o?|pedido|"
    r"ordine|overeenkomst|offerte|umowa|договор"
)
_UNSPACED_OTHERS = r"合 ?同|协 ?议|订 ?单|契 ?約 ?書|注 ?文 ?書|見 ?積 ?書"

BILL = re.compile(rf"\b(?:{_BILLS})\b|{_UNSPACED_BILLS}", re.IGNORECASE)
ANY_KIND = re.compile(rf"\b(?:{_BILLS}|{_OTHERS})\b|{_UNSPACED_BILLS}|{_UNSPACED_OTHERS}", re.IGNORECASE)


def names_a_bill(page: Page) -> bool:
    return bool(BILL.search(join_words(word.text for word in page.words)))
