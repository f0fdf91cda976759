"""Electronic invoices: UBL and CII, as files of their own or inside a PDF."""
