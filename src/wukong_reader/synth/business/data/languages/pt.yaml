# Portuguese. The notation is explained in docs/papers/business-documents.md.

wording:
  title_invoice: "Fatura | Fatura-Recibo"
  title_credit_note: "Nota de Crédito"
  title_receipt: "Fatura Simplificada | Cupom Fiscal"
  title_lines: "{title} n.º {number} | {title} {number}"

  invoice_number: "Fatura n.º | Nº da Fatura | Número da Nota | Factura N.º | Documento n.º | N.º Doc. |
    Número da fatura"
  credit_number: "Nota de crédito n.º"
  bare_number: "Número | Nº"
  date: "Data | Data de Emissão | Emissão | Data da fatura | Emitida em | Data do documento"
  due_date: "Vencimento | Data de Vencimento | Data limite de pagamento | Vence em | Pagar até | Data venc."
  order_number: "Encomenda | Pedido"
  customer_number: "Nº Cliente"

  other_date: "Data de entrega"
  other_id: "Referência | Guia"
  contact_person: "Vendedor"
  terms: "Condições de pagamento"
  terms_values: "{days} dias"
  method: "Forma de pagamento"
  methods: "Transferência | Boleto"
  period: "Período"
  currency: "Moeda"
  customer_vat_id: "V/ Contribuinte"

  facts_invoice: "Expedição = {carriers}"
  facts_hotel_bill: "Quarto = {=%##} | Chegada = {arrival} | Saída = {same_day}"
  facts_utility_bill: "Contador = {references}"
  facts_credit_note: "Ref. fatura = {references}"
  datelines: "{city}, {date}"
  page_numbers: "Página {n} de {m}"

  supplier: "Emitente | Prestador"
  customer: "Cliente | Exmo.(s) Sr.(s) | Tomador"
  ship_to: "Local de entrega"
  remit_to: "Beneficiário"
  attention: "A/C {people}"
  honorifics: "Sr."
  name: "Nome"
  address: "Morada | Endereço"
  phone: "Tel."
  vat_id: "NIF | Contribuinte | NIPC"

  slogans: "Desde {=19##}"
  officers: "Capital Social {capital}"
  mailboxes: "geral"
  bank_heading: "Dados bancários"
  bank: "Banco"
  account_holder: "Titular"

  col_position: "Item"
  col_code: "Código"
  col_date: "Data"
  col_description: "Descrição | Designação | Produto | Artigo | Serviço"
  col_other: "Lote"
  col_quantity: "Qtd. | Quantidade"
  col_unit: "Un."
  col_price: "Preço Unit. | Valor Unitário | Preço | P. Unit. | Vl. Unit."
  col_discount: "Desc."
  col_rate: "Taxa | {tax}"
  col_amount: "Valor | Total"
  col_tax: "Valor {tax}"
  col_gross: "Total"
  col_credit: "Crédito"

  units_count: "UN | CX"
  units_time: "h"
  details: "De {day} a {later} | {Word} {word} {word}"
  sections: "Guia {references}"
  carried: "A transportar"
  sum: "Total"

  subtotal: "Subtotal | Total ilíquido"
  net: "Total sem {tax} | Total líquido | Base tributável | Valor líquido | Total s/ {tax} | Base de incidência"
  tax: "{tax} {rate} | {tax}"
  tax_total: "Total {tax}"
  tax_included: "{tax} incluído"
  tax_base: "Incidência | Base | Base tributável | Valor líquido"
  table_rate: "Taxa | {tax} | % {tax} | Taxa {tax}"
  table_tax: "Valor {tax} | {tax} | Total {tax} | Imposto"
  table_gross: "Total | Valor total | Total c/ {tax}"
  unused_boxes: "Desconto | Portes | Adiantamentos | Acerto"
  total: "Total | Valor Total | Total do documento | Total geral | Total c/ {tax} | Total da fatura"
  payable: "Total a pagar | Valor a pagar"
  balance: "Saldo"
  paid: "Valor pago"

  discount: "Desconto"
  shipping: "Portes | Frete"
  surcharge: "Acréscimo"
  service: "Serviço"
  rounding: "Acerto"
  tip: "Gorjeta"
  previous_balance: "Saldo anterior"
  new_charges: "Total da fatura"
  converted: "Contravalor"

  intros: "Prezado cliente,"
  order_sentences: "Pedido {order}"
  pay_sentences: "Pague {due} até {due_date}. | Pagamento a {days} dias."
  paid_sentences: "Pago em {same_day}"
  debit_sentences: "Débito direto em {due_date}"
  credit_sentences: "Crédito de {total}"
  discount_terms: "Com desconto: {discounted}"
  tax_free_notes: "Isento de {tax}"

  notes: "Obrigado pela preferência."
  legal: "Os bens foram colocados à disposição na data do documento."
  closings: "Atenciosamente"
  made_by: "Processado por {programs}"
  slip_headings: "Recibo do pagador"
  stamps: "RECEBIDO / {soon}"
  prefixes: "FT | FA"
  credit_prefixes: "NC"

  till_total: "Total | Total a pagar | Valor total"
  till_date: "Data"
  time: "Hora"
  till_amount: "Valor"
  till_description: "Descrição"
  till_quantity: "Qtd"
  till_price: "Preço"
  till_code: "Cód"
  receipt_number: "Nº | Doc"
  cash: "Dinheiro"
  change: "Troco"
  card: "Cartão"
  item_count: "Qtd. de itens"

  till_facts: "Caixa = {=%}"
  till_notes: "Obrigado, volte sempre | {brand} agradece | Trocas em 30 dias"
  card_notes: "VIA CLIENTE"
  card_facts: "Cartão = {card_numbers}"
  welcomes: "Bem-vindo"
  branches: "{other_company}"
  modifiers: "sem gelo"
  facts_dining: "Mesa = {=%#}"
  facts_fuel: "Bomba = {=%}"
  facts_ticket: "Entrada = {earlier}"

  names_software: "* Tecnologia"
  goods_software: "Mensalidade | Licença"
  names_consulting: "* Consultoria | * Transportes"
  goods_consulting: "Consultoria | Honorários"
  names_building: "* Construções"
  goods_building: "Mão de obra | Instalação"
  names_wholesale: "* Comércio | Distribuidora *"
  goods_wholesale: "Papel | Parafuso | Cabo | Monitor | Luvas | Caixa | Filtro | Tubo"
  names_hotel: "Hotel *"
  goods_hotel: "Alojamento | Diária"
  names_energy: "* Energia"
  goods_energy: "Energia [kWh] | Gás [m³] | Água [m³] | Potência"
  names_telecom: "* Telecom"
  goods_telecom: "Plano móvel | Internet"
  names_restaurant: "Restaurante *"
  goods_restaurant: "Prato do dia | Cerveja | Bacalhau"
  names_cafe: "Padaria *"
  goods_cafe: "Café | Pastel"
  names_grocery: "Supermercado *"
  goods_grocery: "Leite | Banana [kg] | Arroz"
  names_shop: "Farmácia *"
  goods_shop: "Pilhas | Camisa"
  names_fuel: "Posto *"
  goods_fuel: "Gasolina [L] | Diesel [L] | Etanol [L] | Lavagem"
  names_transit: "Estacionamento *"
  goods_transit: "Bilhete | Estadia"

  tables_energy: "Leituras ; Contador = {~=########} ; Leitura anterior = {=1####} ; Leitura atual = {=2####} ; Consumo
    = {=%##}"
  tables_telecom: "Detalhe de chamadas ; Data = {past} ; Número = {phones} ; Duração = {=0#:3#} ; Valor = {charge}"
  tables_account: "Outros documentos pendentes ; Documento = {references} ; Data = {past} ; Pendente = {other_sum}"

local:
  rates: "23 13 6"
  tax_names: "IVA"
  streets: "{road}, {=%##}"
  towns: "{=%###-###} {city}"
  legal_forms: "*, Lda. | *, S.A. | * Unipessoal Lda"
  banks: "Banco {last} | Santander"
  phones: "2{=## ### ###}"
  domains: ".pt"
  country_names: "Portugal"
  premises: "Loja {=%}"
  registry: "Matrícula = {~=#####}"
  accounts: "Conta = {~=#####-#}"

countries:
  PT:
    share: 2
    currency: EUR
    layouts: {ledger: 5, modern: 4}
    chances: {customer_vat_id: 0.9, tax_table: 0.7}
    local:
      vat_masks: "######### | PT#########"
      iban_accounts: "00###################"
  BR:
    share: 3
    currency: BRL
    price_level: 3
    layouts: {boxed_form: 8, parties: 2}
    chances: {tax_free: 0.7, tax_free_till: 0.8, customer_vat_id: 0.9}
    forms:
      goods:
        numbers: ["000.0{=##.###}", "{=%####}"]
        columns: {code: CÓDIGO, description: DESCRIÇÃO DO PRODUTO, other: NCM, unit: UN, quantity: QUANT., price: VALOR UNIT., amount: VALOR TOTAL}
        rows:
          - "Recebemos de = {supplier} os produtos da nota fiscal indicada ao lado ; NF-e = Nº {number} / Série 1"
          - "Identificação do emitente = {supplier} / {address} ; DANFE = Nº {number} / Folha 1/1 ; Chave de acesso = {=#### #### #### #### #### ####}"
          - "Natureza da operação = Venda ; Protocolo de autorização = {=###############} {same_day} {time}"
          - "Inscrição estadual = {~=#########} ; CNPJ = {vat_id}"
          - "DESTINATÁRIO / REMETENTE"
          - "Nome / Razão social = {customer} ; CNPJ / CPF = {customer_vat_id} ; Data da emissão = {date}"
          - "Endereço = {customer_address} ; Data da saída = {same_day}"
          - "Duplicata = 001 ; Vencimento = {due_date}"
          - "CÁLCULO DO IMPOSTO"
          - "Base de cálculo do ICMS = {items_sum} ; Valor do ICMS = {bare_tax} ; Valor total dos produtos = {items_sum}"
          - "Valor do frete = {zero} ; Desconto = {zero} ; Valor do IPI = {zero} ; Valor total da nota = {bare_total}"
          - ITEMS
          - "Informações complementares = Valor aproximado dos tributos {part}"
      services:
        numbers: ["{=%##}", "{=0000####}"]
        columns: {description: Discriminação dos serviços, amount: Valor}
        rows:
          - "NOTA FISCAL DE SERVIÇOS ELETRÔNICA - NFS-e"
          - "Número da nota = {number} ; Data e hora de emissão = {date} {time} ; Código de verificação = {=^^^^-^^^^}"
          - "PRESTADOR DE SERVIÇOS"
          - "Nome / Razão social = {supplier} / {address} ; CPF / CNPJ = {vat_id} ; Inscrição municipal = {~=#######}"
          - "TOMADOR DE SERVIÇOS"
          - "Nome / Razão social = {customer} / {customer_address} ; CPF / CNPJ = {customer_vat_id}"
          - ITEMS
          - "Deduções = {zero} ; Base de cálculo = {items_sum} ; Valor do imposto = {bare_tax} ; Valor total da nota = {total}"
    local:
      rates: "18 | 12 | 5"
      tax_names: "ICMS"
      money: "R$ #"
      towns: "{city} - {=??} {=#####-###}"
      legal_forms: "* Ltda | * LTDA | * S.A. | * ME"
      domains: ".com.br"
      country_names: "Brasil"
      registry: "IE = {~=#########}"
      vat_masks: "##.###.###/####-##"
    wording:
      vat_id: "CNPJ"
