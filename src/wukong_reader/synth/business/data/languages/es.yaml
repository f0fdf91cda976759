# Spanish. The notation is explained in docs/papers/business-documents.md.

wording:
  title_invoice: "Factura | Factura de venta | Factura electrónica | Factura comercial | Factura original |
    Factura de servicios | Minuta de honorarios"
  title_credit_note: "Factura rectificativa | Nota de crédito | Abono | Factura de abono | Nota de abono"
  title_receipt: "Factura simplificada | Ticket | Recibo | Tique | Nota de venta"
  title_lines: "{title} Nº {number} | {title} {number} | {title} {number} de {date} | {title} n.º {number} |
    {title}: {number} | {title} núm. {number} de fecha {date}"

  invoice_number: "Nº Factura | Número de factura | Factura Nº | Factura | Nº de factura | Folio | Núm. factura |
    Factura | No. de factura | Nº documento | Serie y número | Factura núm. | N.º de factura | Nº Fra. | Fra. Nº |
    Número factura | Factura número | Factura No. | Nro. de factura | N° Factura | Nº Fact. | Número de documento |
    Serie y folio | Documento Nº | Factura #"
  credit_number: "Nº abono | Rectificativa Nº | Nota de crédito Nº | Nº de rectificativa | Número de abono"
  bare_number: "Número | Nº"
  date: "Fecha | Fecha de factura | Fecha de emisión | Fecha factura | Fecha de expedición | Emitida el | F. factura |
    Fecha emisión | Fecha documento | Fecha de la factura | Fecha fra. | F. emisión | Fecha expedición |
    Fecha de facturación | Expedida el | Fecha del documento | Fecha fact. | Emitido el | De fecha"
  due_date: "Vencimiento | Fecha de vencimiento | Vence | Fecha límite de pago | Fecha vto. | Vto. | Vencimientos |
    Pagar antes de | Fecha de cargo | Fecha vencimiento | F. vencimiento | F. Vto. | Vence el | Fecha de vto. |
    Fecha límite | Pagar hasta | Último día de pago | Vencimiento de la factura | Pagadero el | Vcto. |
    Fecha máxima de pago"
  order_number: "Pedido | Nº de pedido | Su pedido | Orden de compra | Nº pedido | Pedido Nº | Número de pedido |
    S/Pedido | Ref. pedido | Pedido cliente | Nº orden de compra | O.C. | Su nº de pedido | Núm. pedido | No. de orden |
    O/C Nº"
  customer_number: "Cód. cliente | Nº cliente | Código de cliente | Número de cliente | Cliente Nº | Nº de cliente |
    Código cliente | ID cliente | Cuenta cliente | Núm. cliente | Ref. cliente | Nº de abonado | Clave de cliente |
    Cód. cli."

  other_date: "Fecha de entrega | Fecha de operación | Fecha de pedido | Fecha albarán | Fecha de envío |
    Fecha del servicio | Entregado el | Fecha de impresión | Fecha de alta | Próxima factura"
  other_id: "Albarán | Referencia | Contrato | Nº albarán | Presupuesto | Expediente | N/Ref. | S/Ref. |
    Nº de contrato | Nota de entrega | Remisión | Nº de envío | Localizador | Obra | Ref. mandato | Cód. proveedor"
  contact_person: "Vendedor | Agente"
  terms: "Condiciones de pago | Plazo de pago | Términos de pago"
  terms_values: "{days} días | Contado | {days} días fecha factura | {days} días f.f. | Al contado | Pago anticipado"
  method: "Forma de pago | Método de pago | Medio de pago | F. pago"
  methods: "Transferencia | Tarjeta | Recibo | Transferencia bancaria | Domiciliación bancaria | Recibo domiciliado |
    Pagaré | Efectivo | Confirming"
  period: "Periodo"
  currency: "Moneda"
  customer_vat_id: "NIF cliente | CIF cliente | NIF/CIF del cliente | Su NIF | Su CIF | NIF del destinatario |
    NIF-IVA cliente | DNI/CIF cliente"

  facts_invoice: "Envío = {carriers}"
  facts_hotel_bill: "Habitación = {=%##} | Llegada = {arrival} | Salida = {same_day}"
  facts_utility_bill: "Contador = {references} | Fin de contrato = {future}"
  facts_credit_note: "Factura rectificada = {references}"
  datelines: "{city}, {date}"
  page_numbers: "Página {n} de {m}"

  supplier: "Emisor | Proveedor | Datos del emisor | Vendedor | Empresa | Emitida por | Vendido por | De |
    Datos del proveedor | Expedidor"
  customer: "Cliente | Facturar a | Datos del cliente | Receptor | Destinatario | Datos de facturación |
    Dirección de facturación | Facturado a | Comprador | Señores | Sres. | Datos fiscales del cliente |
    Titular del contrato | Vendido a"
  ship_to: "Dirección de envío | Dirección de entrega | Enviar a | Lugar de entrega | Entregar en |
    Dirección de suministro"
  remit_to: "Beneficiario"
  attention: "Att. {people}"
  honorifics: "Sr. | Dña."
  name: "Nombre | Razón social"
  address: "Dirección"
  phone: "Tel. | Teléfono | Tlf."
  vat_id: "CIF | NIF | C.I.F. | NIF/CIF | N.I.F. | CIF/NIF | NIF-IVA | Nº IVA | Número de IVA | Identificación fiscal |
    Nº de identificación fiscal | C.I.F./N.I.F. | CIF nº | ID fiscal | IVA intracomunitario | NIF emisor"
  iban: "IBAN | IBAN | IBAN | IBAN | Código IBAN | Nº IBAN | Cuenta IBAN | Nº de cuenta | Cuenta bancaria | Cta. |
    Número de cuenta (IBAN) | Cuenta de abono"

  slogans: "Desde {=19##}"
  officers: "{supplier} inscrita en el Registro Mercantil de {city}, Tomo {~=####} | Domicilio social: {address} |
    Capital social {capital} | R.M. de {city}, Tomo {~=####}, Folio {~=###}"
  mailboxes: "admin | ventas"
  bank_heading: "Datos bancarios"
  bank: "Banco"
  account_holder: "Titular"

  col_position: "Nº"
  col_code: "Código | Ref. | Referencia | Cód. artículo | Clave"
  col_date: "Fecha"
  col_description: "Descripción | Concepto | Artículo | Detalle | Producto | Servicio | Denominación |
    Descripción del artículo | Conceptos | Descripción del servicio | Mercancía"
  col_other: "Lote"
  col_quantity: "Cantidad | Cant. | Uds. | Unidades | Ctd. | Unid. | Horas | Cdad. | Nº uds. | Piezas"
  col_unit: "Unidad"
  col_price: "Precio | Precio unitario | P. Unit. | Valor unitario | Precio ud. | PVP | Precio/u | Precio unit. |
    P. unitario | P.U. | Precio neto | Tarifa | Precio sin IVA | Importe unitario"
  col_discount: "Dto. | % Dto | Descuento | Desc. % | Bonif."
  col_rate: "% IVA | IVA | Tipo IVA | IVA % | Tasa"
  col_amount: "Importe | Total | Subtotal | Importe neto | Neto | Base | Total línea | Importe sin IVA | Valor total |
    Monto"
  col_tax: "Cuota | Cuota IVA"
  col_gross: "Total | Total con IVA | Importe con IVA"
  col_credit: "Abonos"

  units_count: "ud | caja"
  units_time: "h | días"
  details: "Del {day} al {later} | {Word} {word} {word}"
  sections: "Albarán {references}"
  carried: "Suma y sigue"
  sum: "Total"

  subtotal: "Subtotal | Importe bruto | Suma | Total bruto | Sub-total | Suma de importes | Total conceptos |
    Total artículos"
  net: "Base imponible | Total sin IVA | Importe neto | Base | Total neto | Total base | B. imponible | Neto |
    Total base imponible | Base imp. | Importe sin IVA | Total antes de impuestos | Subtotal sin IVA |
    Total sin impuestos | Monto neto | Base gravable | Total (IVA no incluido) | Suma de bases | Neto gravado"
  tax: "IVA {rate} | IVA ({rate}) | {rate} IVA | I.V.A. | IVA {rate} s/ {base} | IVA | I.V.A. {rate} |
    Cuota IVA {rate} | IVA al {rate} | Importe IVA ({rate}) | IVA {rate} sobre {base} | IVA repercutido {rate} |
    {rate} I.V.A. | + IVA {rate}"
  tax_total: "Total IVA | Impuestos | IVA | Cuota IVA | Total impuestos | Importe IVA | Total I.V.A. | Cuota de IVA |
    Total cuota | IVA total | Importe del IVA | Suma de cuotas"
  tax_included: "IVA incluido {rate} | IVA incluido | Incluye IVA {rate} | Del cual IVA {rate} | Impuestos incluidos"
  tax_base: "Base imponible | Base | B. Imponible | Base imp. | Base IVA | Neto"
  table_rate: "% IVA | Tipo | IVA | % | Tipo IVA | % I.V.A."
  table_tax: "Cuota | Cuota IVA | Importe IVA | IVA | Total IVA | I.V.A."
  table_gross: "Total | Importe | Total con IVA | Importe total"
  unused_boxes: "% R.E. | Cuota R.E. | Descuento | Portes | Dto. P.P. | Retención | % IRPF"
  total: "Total | Total factura | Importe total | Total con IVA | Total EUR | Importe factura | Total general |
    Total IVA incluido | Total de la factura | Total fra. | Importe total factura | Total (IVA incl.) |
    Total con impuestos | Total euros | Monto total | Total documento | Total facturado | Importe con IVA |
    Total impuestos incluidos"
  payable: "Total a pagar | A pagar | Importe a pagar | Total a abonar | Neto a pagar | Importe a ingresar |
    Monto a pagar | Total por pagar | Importe adeudado | Cantidad a pagar | Total líquido"
  balance: "Pendiente | Líquido a pagar | Importe pendiente | Pendiente de pago | Saldo pendiente | Resto a pagar |
    Saldo | Total pendiente"
  paid: "Pagado | Anticipo | Retención IRPF | Entregado a cuenta | Importe pagado | A cuenta | Provisión de fondos |
    Pagos recibidos | Cobrado"

  discount: "Descuento | Dto. | Dto. pronto pago | Descuento comercial | Bonificación | Promoción | Cupón"
  shipping: "Portes | Gastos de envío | Transporte | Envío | Flete | Portes y embalaje"
  surcharge: "Recargo | Gastos de gestión | Gastos financieros | Envases | Embalaje | Suplemento"
  service: "Servicio"
  rounding: "Redondeo"
  tip: "Propina"
  previous_balance: "Saldo anterior | Factura anterior | Deuda anterior | Saldo vencido | Adeudo anterior"
  new_charges: "Total factura"
  converted: "Contravalor"

  intros: "Estimado cliente:"
  order_sentences: "Su pedido {order} de {past} | Según su pedido nº {order} | Orden de compra {order} de fecha {past}"
  pay_sentences: "Pague {due} antes del {due_date}. | Pago a {days} días. |
    Rogamos abonen esta factura antes del {due_date}. | Vencimiento: {due} el {due_date} |
    Transfiera {due} a la cuenta {iban}. | Indique el número {number} en el concepto. |
    La factura {number} de {date} vence el {due_date}. | Pago por transferencia a favor de {supplier}. |
    Pago a {days} días, con vencimiento el {due_date}."
  paid_sentences: "Pagado el {same_day}. | Factura cobrada. Gracias. | Recibimos {paid_sum} el {same_day}."
  debit_sentences: "Se cargará el {due_date} en {customer_iban}. |
    El importe de {due} se adeudará en su cuenta a partir del {due_date}."
  credit_sentences: "Le abonaremos {total}."
  discount_terms: "Pronto pago: {discounted}"
  tax_free_notes: "Operación exenta de IVA. | Inversión del sujeto pasivo. | Entrega intracomunitaria exenta. |
    Operación no sujeta a IVA."

  notes: "Gracias por su confianza."
  legal: "{supplier} trata sus datos conforme al RGPD. | No se admiten devoluciones pasados 15 días. |
    Puede ejercer sus derechos de acceso, rectificación y supresión en {mail}. |
    La mercancía es propiedad de {supplier} hasta su pago íntegro. | Las partes se someten a los juzgados de {city}. |
    El retraso en el pago devengará intereses de demora. |
    Esta factura no acredita el pago sin el justificante bancario."
  closings: "Atentamente"
  made_by: "Generado con {programs}"
  slip_headings: "Talón de pago"
  stamps: "RECIBIDO / {soon}"
  prefixes: "F | FV | A"
  credit_prefixes: "R | AB"

  till_total: "Total | TOTAL | Total a pagar | Importe total | Total compra | Total EUR | A pagar | Total venta |
    Total (IVA incl.)"
  till_date: "Fecha"
  time: "Hora"
  till_amount: "Importe"
  till_description: "Descripción"
  till_quantity: "Cant"
  till_price: "PVP"
  till_code: "Cód"
  receipt_number: "Ticket | Fra. simplificada | Nº ticket | Factura simplificada | Fra. simp. | Tique Nº | Recibo Nº |
    Folio"
  cash: "Efectivo | Entregado | Entrega | Pago en efectivo | Recibido | Metálico"
  change: "Cambio | Su cambio | A devolver | Devolución | Vuelto"
  card: "Tarjeta | Tarjeta bancaria | Pago con tarjeta | T. crédito"
  item_count: "Artículos"

  till_facts: "Caja = {=%} | Le atendió = {first}"
  till_notes: "Gracias por su visita | IVA incluido"
  card_notes: "COPIA CLIENTE"
  card_facts: "Tarjeta = {card_numbers} | Aut = {=######}"
  welcomes: "Bienvenido a"
  branches: "{other_company}"
  modifiers: "sin hielo"
  facts_dining: "Mesa = {=%#} | Comensales = {=%}"
  facts_fuel: "Surtidor = {=%}"
  facts_ticket: "Entrada = {earlier}"

  names_software: "* Sistemas"
  goods_software: "Cuota mensual | Licencia | Alojamiento web | Soporte técnico | Renovación de dominio |
    Copia de seguridad | Desarrollo a medida"
  names_consulting: "Asesoría * | Transportes * | * Abogados | Gestoría * | * y Asociados | * Consultores | * Logística"
  goods_consulting: "Honorarios | Consultoría | Formación | Asesoramiento fiscal | Confección de nóminas |
    Alquiler de local | Traducción | Servicio de limpieza"
  names_building: "Talleres * | Construcciones * | Reformas * | Instalaciones * | Fontanería * | Carpintería *"
  goods_building: "Mano de obra | Desplazamiento | Instalación | Pintura de paredes | Cambio de aceite |
    Revisión de caldera | Retirada de escombros | Alicatado"
  names_wholesale: "Suministros * | Comercial * | Distribuciones * | Industrias * | Hermanos * | * e Hijos |
    Almacenes * | Gráficas * | * Ibérica"
  goods_wholesale: "Papel | Tornillo | Cable | Filtro | Monitor | Guantes | Caja de cartón | Tubo | Tóner |
    Cinta adhesiva | Rodamiento | Saco de cemento | Interruptor | Detergente | Sobres | Archivador"
  names_hotel: "Hotel *"
  goods_hotel: "Alojamiento | Desayuno | Habitación doble | Media pensión | Tasa turística"
  names_energy: "* Energía"
  goods_energy: "Energía [kWh] | Gas [kWh] | Agua [m³] | Potencia | Alquiler contador"
  names_telecom: "* Telecom"
  goods_telecom: "Tarifa móvil | Fibra"
  names_restaurant: "Restaurante * | Bar *"
  goods_restaurant: "Menú del día | Caña | Paella | Croquetas | Ensalada mixta | Tortilla | Calamares | Copa de vino |
    Agua mineral | Flan"
  names_cafe: "Cafetería *"
  goods_cafe: "Café con leche | Tostada | Zumo"
  names_grocery: "Supermercados *"
  goods_grocery: "Leche | Tomate [kg] | Pan | Aceite | Huevos | Plátanos [kg] | Arroz | Jamón cocido | Yogur"
  names_shop: "Farmacia * | Ferretería *"
  goods_shop: "Pilas | Camiseta"
  names_fuel: "E.S. *"
  goods_fuel: "Gasóleo [L] | Gasolina 95 [L] | Diésel [L] | Lavado"
  names_transit: "Parking *"
  goods_transit: "Estancia | Billete"

  tables_energy: "Lecturas ; Contador = {~=########} ; Lectura anterior = {=1####} ; Lectura actual = {=2####} ;
    Consumo = {=%##}"
  tables_telecom: "Detalle de llamadas ; Fecha = {past} ; Número = {phones} ; Duración = {=0#:3#} ; Importe = {charge}"
  tables_account: "Otras facturas pendientes ; Documento = {references} ; Fecha = {past} ; Pendiente = {other_sum}"

local:
  rates: "21 10 4"
  tax_names: "IVA"
  dates: "dd/MM/yyyy | dd-MM-yyyy | d 'de' MMMM 'de' yyyy | dd/MM/yy"
  streets: "{road}, {=%#} | C/ {last} {=%#}"
  legal_forms: "*, S.L. | * S.L. | *, S.A. | * SLU | * SL | * S.A. | *, S.L.U. | * S.A.U. | * S. Coop. | * C.B. |
    * S.L.P."
  banks: "CaixaBank | BBVA | Banco {last}"
  phones: "9{=## ### ###}"
  domains: ".es | .com"
  country_names: "España"
  premises: "Pol. Ind. {last}"
  registry: "Hoja = {~=?-######}"
  accounts: "Cuenta = {~=#### #### ## ##########}"

countries:
  ES:
    share: 5
    currency: EUR
    layouts: {modern: 4, ledger: 4, parties: 2}
    chances: {customer_vat_id: 0.9, totals_in_a_row: 0.4, tax_table: 0.4, withholding: 0.3}
    local:
      vat_masks: "######### | ES######### | #-########"
      iban_accounts: "21##################"
  MX:
    share: 1.5
    currency: MXN
    price_level: 12
    layouts: {modern: 4, parties: 5}
    chances: {customer_vat_id: 0.9, net_is_subtotal: 0.95}
    local:
      rates: "16"
      money: "$# | $# MXN"
      numbers: "1,234.56"
      legal_forms: "* S.A. de C.V. | * SA de CV"
      domains: ".com.mx"
      country_names: "México"
      vat_masks: "############"
    wording:
      vat_id: "RFC | R.F.C."
