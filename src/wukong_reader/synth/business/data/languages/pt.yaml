# Portuguese. The notation is explained in docs/papers/business-documents.md.

wording:
  title_invoice: "Fatura | Fatura-Recibo | Factura | Fatura/Recibo | Fatura Comercial | Nota de Débito"
  title_credit_note: "Nota de Crédito"
  title_receipt: "Fatura Simplificada | Cupom Fiscal"
  title_lines: "{title} n.º {number} | {title} {number} | {title} Nº {number} | {title} n.º {number} de {date}"

  invoice_number: "Fatura n.º | Nº da Fatura | Número da Nota | Factura N.º | Documento n.º | N.º Doc. |
    Número da fatura | Fatura Nº | N.º Fatura | Nº Factura | Fatura | Nº Documento | Número do documento | Doc. Nº |
    Fatura-Recibo n.º | Nr. Fatura | Núm. fatura | Fatura número"
  credit_number: "Nota de crédito n.º | N.º Nota de Crédito | NC n.º | Documento n.º"
  bare_number: "Número | Nº"
  date: "Data | Data de Emissão | Emissão | Data da fatura | Emitida em | Data do documento | Data Emissão |
    Dt. Emissão | Data da emissão | Data Doc. | Emitido em | Data Fatura | Data de faturação | Data da factura |
    Dt. Emis. | Emitida a"
  due_date: "Vencimento | Data de Vencimento | Data limite de pagamento | Vence em | Pagar até | Data venc. |
    Data Vencimento | Dt. Venc. | Venc. | Vencto. | Data do vencimento | Pagável até | Data limite |
    Limite de pagamento | Pagamento até | Vencimento em | Dt. Vencimento | A pagar até"
  order_number: "Encomenda | Pedido | N.º Encomenda | V/ Encomenda | Nota de encomenda | Requisição | V/ Requisição |
    Nº do Pedido | Pedido nº | Ordem de compra | Pedido de compra | Enc. n.º | Pedido do cliente | Seu pedido | Nº OC"
  customer_number: "Nº Cliente | Cliente n.º | Número de cliente | Código do cliente | Cód. Cliente | N.º de Cliente |
    Conta cliente | ID Cliente | Nº do cliente | Conta contrato | Nº de conta | Ref. cliente | Código de cliente"

  other_date: "Data de entrega | Data da encomenda | Data do pedido | Data de carga | Data de saída | Data do serviço |
    Data de expedição | Impresso em | Data da leitura"
  other_id: "Referência | Guia | Guia de remessa | Guia de transporte | Contrato | Orçamento | N/ Ref. | V/ Ref. |
    Ordem de serviço | Protocolo | Reserva"
  contact_person: "Vendedor"
  terms: "Condições de pagamento | Cond. Pagamento | Prazo de pagamento"
  terms_values: "{days} dias | Pronto pagamento | À vista | {days} dias da data da fatura"
  method: "Forma de pagamento | Modo de pagamento | Meio de pagamento"
  methods: "Transferência | Boleto | Cartão de crédito | Débito em conta | Cheque | Dinheiro"
  period: "Período | Período de faturação | Período de consumo | Competência"
  currency: "Moeda"
  customer_vat_id: "V/ Contribuinte | NIF Cliente | V/ N.º Contrib. | NIF do adquirente | V/ NIF |
    Contribuinte do cliente | NIF"

  facts_invoice: "Expedição = {carriers}"
  facts_hotel_bill: "Quarto = {=%##} | Chegada = {arrival} | Saída = {same_day}"
  facts_utility_bill: "Contador = {references} | Próxima leitura = {future} | Local de consumo = {customer_address} |
    Instalação = {references}"
  facts_credit_note: "Ref. fatura = {references} | Motivo = Devolução | Data da fatura original = {past}"
  datelines: "{city}, {date}"
  page_numbers: "Página {n} de {m}"

  supplier: "Emitente | Prestador | Fornecedor | Vendedor | Prestador de serviços | Dados do emitente | Emitido por |
    Empresa | Dados do fornecedor"
  customer: "Cliente | Exmo.(s) Sr.(s) | Tomador | Adquirente | Destinatário | Dados do cliente | Faturar a |
    Comprador | Exmos. Senhores | Tomador de serviços | Faturado a | Dados de faturação"
  ship_to: "Local de entrega | Local de descarga | Endereço de entrega | Entregar em"
  remit_to: "Beneficiário"
  attention: "A/C {people}"
  honorifics: "Sr."
  name: "Nome"
  address: "Morada | Endereço"
  phone: "Tel."
  vat_id: "NIF | Contribuinte | NIPC | N.º Contribuinte | Contribuinte n.º | N.I.F. | NIF/NIPC | N/ Contribuinte |
    Nº Contrib. | N.º de Identificação Fiscal | Pessoa coletiva n.º | N.º IVA"
  iban: "IBAN | IBAN | IBAN | N/ IBAN | NIB/IBAN | Conta (IBAN) | IBAN para pagamento | IBAN n.º"

  slogans: "Desde {=19##}"
  officers: "Capital Social {capital} | Matriculada na C.R.C. de {city} | Sede: {address}"
  mailboxes: "geral"
  bank_heading: "Dados bancários"
  bank: "Banco"
  account_holder: "Titular"

  col_position: "Item"
  col_code: "Código | Ref. | Referência | Cód. | Cód. Artigo"
  col_date: "Data"
  col_description: "Descrição | Designação | Produto | Artigo | Serviço | Descrição do produto | Discriminação |
    Descrição dos serviços | Produto/Serviço | Descritivo"
  col_other: "Lote"
  col_quantity: "Qtd. | Quantidade | Qtde. | Quant. | Qt. | Qtd"
  col_unit: "Un. | Unid. | Unidade | UN"
  col_price: "Preço Unit. | Valor Unitário | Preço | P. Unit. | Vl. Unit. | Preço unitário | Pr. Unitário |
    Valor Unit. | Preço s/ {tax} | Vlr. Unit. | V. Unit."
  col_discount: "Desc. | Desconto | % Desc."
  col_rate: "Taxa | {tax} | % {tax} | Taxa {tax} | {tax} (%)"
  col_amount: "Valor | Total | Valor total | Valor líquido | Total s/ {tax} | Vl. Total | Montante | Subtotal |
    Importância"
  col_tax: "Valor {tax} | Imposto | Total {tax} | Vl. {tax}"
  col_gross: "Total | Total c/ {tax} | Valor c/ {tax}"
  col_credit: "Crédito"

  units_count: "UN | CX"
  units_time: "h"
  details: "De {day} a {later} | {Word} {word} {word}"
  sections: "Guia {references}"
  carried: "A transportar"
  sum: "Total"

  subtotal: "Subtotal | Total ilíquido | Sub-total | Mercadoria/Serviços | Total dos produtos | Soma | Total dos itens"
  net: "Total sem {tax} | Total líquido | Base tributável | Valor líquido | Total s/ {tax} | Base de incidência |
    Valor sem {tax} | Total sem impostos | Incidência | Valor tributável | Total antes de impostos | Subtotal s/ {tax} |
    Valor s/ {tax} | Total incidência | Montante sem {tax}"
  tax: "{tax} {rate} | {tax} | {tax} ({rate}) | {tax} à taxa de {rate} | {tax} {rate} sobre {base} |
    Valor {tax} {rate} | {tax} a {rate}"
  tax_total: "Total {tax} | Total de {tax} | Valor do {tax} | Total de impostos | Impostos | {tax} | Montante de {tax} |
    Total do imposto"
  tax_included: "{tax} incluído | {tax} incluído à taxa de {rate} | Inclui {tax} {rate} | Dos quais {tax}"
  tax_base: "Incidência | Base | Base tributável | Valor líquido"
  table_rate: "Taxa | {tax} | % {tax} | Taxa {tax}"
  table_tax: "Valor {tax} | {tax} | Total {tax} | Imposto"
  table_gross: "Total | Valor total | Total c/ {tax}"
  unused_boxes: "Desconto | Portes | Adiantamentos | Acerto"
  total: "Total | Valor Total | Total do documento | Total geral | Total c/ {tax} | Total da fatura | Total com {tax} |
    Total Documento | Valor da fatura | Total Factura | Montante total | Valor total da fatura |
    Total ({tax} incluído) | Total com impostos | Valor c/ {tax} | Total faturado"
  payable: "Total a pagar | Valor a pagar | A pagar | Montante a pagar | Valor total a pagar | Total a liquidar |
    Líquido a pagar | Importância a pagar | Total devido | Valor devido | Valor a cobrar"
  balance: "Saldo | Saldo devedor | Valor em dívida | Valor pendente | Em aberto | Saldo a pagar"
  paid: "Valor pago | Total pago | Adiantamento | Sinal | Valor recebido | Pagamentos efetuados"

  discount: "Desconto | Desconto comercial | Descontos | Desc. financeiro | Abatimento"
  shipping: "Portes | Frete"
  surcharge: "Acréscimo | Caução | Embalagem | Ecovalor | Outras despesas"
  service: "Serviço"
  rounding: "Acerto | Arredondamento"
  tip: "Gorjeta"
  previous_balance: "Saldo anterior | Fatura anterior | Débitos anteriores | Valores em atraso"
  new_charges: "Total da fatura"
  converted: "Contravalor"

  intros: "Prezado cliente, | Enviamos a fatura {number}, emitida em {date}. | Serviços prestados de {start} a {end}"
  order_sentences: "Pedido {order} | Conforme o pedido n.º {order} de {past} | Referente à ordem de compra {order}"
  pay_sentences: "Pague {due} até {due_date}. | Pagamento a {days} dias. | Agradecemos o pagamento até {due_date}. |
    Transfira {due} para a conta {iban}. | Esta fatura vence em {due_date}. | Indique o número {number} no pagamento. |
    O valor de {due} deve ser pago até {due_date}."
  paid_sentences: "Pago em {same_day} | Recebemos a quantia de {paid_sum} em {same_day}."
  debit_sentences: "Débito direto em {due_date} | O valor de {due} será debitado em {due_date}."
  credit_sentences: "Crédito de {total}"
  discount_terms: "Com desconto: {discounted}"
  tax_free_notes: "Isento de {tax}"

  notes: "Obrigado pela preferência. | Dúvidas? Ligue {phone}. | Próxima fatura em {future}. |
    Este documento não serve de recibo."
  legal: "Os bens foram colocados à disposição na data do documento. | Após o vencimento serão cobrados juros de mora. |
    Reclamações no prazo de 8 dias. | A mercadoria é propriedade de {supplier} até ao pagamento integral."
  closings: "Atenciosamente"
  made_by: "Processado por {programs}"
  slip_headings: "Recibo do pagador"
  stamps: "RECEBIDO / {soon}"
  prefixes: "FT | FA"
  credit_prefixes: "NC"

  till_total: "Total | Total a pagar | Valor total | Valor a pagar | Total geral | Total da compra"
  till_date: "Data"
  time: "Hora"
  till_amount: "Valor"
  till_description: "Descrição"
  till_quantity: "Qtd"
  till_price: "Preço"
  till_code: "Cód"
  receipt_number: "Nº | Doc | Documento | Recibo nº | Nº Doc. | Venda nº"
  cash: "Dinheiro | Numerário | Valor entregue | Valor recebido"
  change: "Troco"
  card: "Cartão | Cartão de débito | Cartão de crédito"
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

  names_software: "* Tecnologia | * Sistemas | * Informática"
  goods_software: "Mensalidade | Licença | Suporte técnico | Manutenção de sistema"
  names_consulting: "* Consultoria | * Transportes | * Contabilidade | * Advogados Associados"
  goods_consulting: "Consultoria | Honorários | Serviços de contabilidade | Assessoria jurídica |
    Transporte de mercadorias"
  names_building: "* Construções | * Engenharia | Construtora *"
  goods_building: "Mão de obra | Instalação | Pintura | Instalação elétrica | Remoção de entulho"
  names_wholesale: "* Comércio | Distribuidora * | * Indústria e Comércio | * Importação e Exportação | Comercial *"
  goods_wholesale: "Papel | Parafuso | Cabo | Monitor | Luvas | Caixa | Filtro | Tubo | Cimento | Toner | Rolamento |
    Tinta branca | Disjuntor"
  names_hotel: "Hotel *"
  goods_hotel: "Alojamento | Diária"
  names_energy: "* Energia"
  goods_energy: "Energia [kWh] | Gás [m³] | Água [m³] | Potência"
  names_telecom: "* Telecom"
  goods_telecom: "Plano móvel | Internet"
  names_restaurant: "Restaurante *"
  goods_restaurant: "Prato do dia | Cerveja | Bacalhau | Sopa | Picanha | Frango grelhado | Água mineral"
  names_cafe: "Padaria *"
  goods_cafe: "Café | Pastel"
  names_grocery: "Supermercado *"
  goods_grocery: "Leite | Banana [kg] | Arroz | Pão | Feijão | Ovos | Azeite | Tomate [kg]"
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
  legal_forms: "*, Lda. | *, S.A. | * Unipessoal Lda | * Lda | *, Unipessoal, Lda. | * & Filhos, Lda. | * SA"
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
      legal_forms: "* Ltda | * LTDA | * S.A. | * ME | * EIRELI | * Ltda - EPP | * LTDA ME | * S/A"
      domains: ".com.br"
      country_names: "Brasil"
      registry: "IE = {~=#########}"
      vat_masks: "##.###.###/####-##"
    wording:
      vat_id: "CNPJ | CNPJ/MF | C.N.P.J. | CPF/CNPJ | CNPJ nº | CNPJ do emitente | CNPJ do prestador"
      customer_vat_id: "CNPJ/CPF | CPF/CNPJ | CNPJ do cliente | CNPJ do tomador | CPF/CNPJ do consumidor |
        CNPJ do destinatário"
      title_invoice: "Nota Fiscal | Fatura | Nota Fiscal Fatura | Nota Fiscal de Serviços | Nota Fiscal Eletrônica |
        Fatura de Locação"
      title_receipt: "Cupom Fiscal | Cupom Fiscal Eletrônico | DANFE NFC-e | Documento Auxiliar da NFC-e"
      invoice_number: "Número da Nota | Nota Fiscal nº | NF nº | NF-e nº | Nº da NF | Número da NFS-e | NFS-e nº |
        Nº da Fatura | Fatura nº | Número do documento | Nº Documento | Nº Nota Fiscal | Nro. NF | Número da fatura"
      order_number: "Pedido | Nº do Pedido | Pedido nº | Ordem de compra | Pedido de compra | Pedido do cliente |
        Seu pedido | Nº OC | Nro. Pedido"
      total: "Total | Valor total | Valor total da nota | Total da nota | Total geral | Valor total da NF |
        Valor do documento | Total da fatura | Valor total da NFS-e | Vlr. Total | Valor da nota"
      net: "Base de cálculo | Total sem impostos | Valor sem impostos | Base de cálculo do {tax} | Valor tributável"
      tax_base: "Base de cálculo | Base cálc. | BC {tax}"
      table_rate: "Alíquota | Alíq. (%) | Alíq. {tax}"
      col_rate: "Alíq. {tax} | Alíquota | % {tax}"
      receipt_number: "NFC-e nº | Extrato nº | COO | Cupom nº | Nº"
      card: "Cartão de Débito | Cartão de Crédito | PIX | Vale Refeição"
      address: "Endereço | End. | Logradouro"
      phone: "Fone | Tel. | Telefone | Fone/Fax"
      legal: "Documento emitido por ME ou EPP optante pelo Simples Nacional. |
        Após o vencimento, multa de 2% e juros de 1% ao mês. | Valor aproximado dos tributos: {part} |
        Confira a mercadoria no ato da entrega."
