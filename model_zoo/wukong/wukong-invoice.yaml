# The shipped model: `wukong train wukong-invoice --out DIR` makes it again. docs/fields/wukong-invoice.md is its card.
model: {name: wukong-words}
train: {epochs: 1}
generated: {for_encoder: 30000, for_linear: 6000, for_ranker: 2000}
fields:
  locale: en_GB
  fields:
    - {name: supplier, type: text}
    - {name: customer, type: text}
    - {name: invoice_number, type: text}
    - {name: order_number, type: text}
    - {name: date, type: date}
    - {name: due_date, type: date}
    - {name: net, type: amount}
    - {name: tax, type: amount}
    - {name: total, type: amount}
    - {name: currency, type: currency}
    - {name: iban, type: iban}
    - {name: vat_id, type: vat_id}
  tables:
    - name: items
      columns:
        - {name: description, type: text}
        - {name: quantity, type: number}
        - {name: unit_price, type: amount}
        - {name: amount, type: amount}
  rules: [net + tax = total, due_date >= date]
