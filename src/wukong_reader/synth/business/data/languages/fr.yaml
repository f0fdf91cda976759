# French. The notation is explained in docs/papers/business-documents.md.

wording:
  title_invoice: "Facture | Facture | Facture client | Note d'honoraires | Facture de vente | Facture d'acompte |
    Facture de solde | Facture acquittée | Votre facture | Facture originale | Duplicata de facture"
  title_credit_note: "Avoir | Facture d'avoir | Note de crédit | Avoir client | Avoir sur facture"
  title_receipt: "Ticket de caisse | Reçu | Note | Ticket | Addition | Facture simplifiée | Justificatif de paiement"
  title_lines: "{title} N° {number} | {title} n° {number} du {date} | {title} {number} | {title} N° : {number} |
    {title} n°{number} | {title} : {number} | {title} {number} du {date} | {title} #{number} |
    {title} numéro {number} en date du {date}"

  invoice_number: "Facture N° | N° de facture | Numéro de facture | N° Facture | Facture | Réf. facture | N° pièce |
    Facture n° | N° de document | Numéro facture | Facture numéro | N° Fact. | Référence | N° de la facture |
    Facture No | No de facture | Num. facture | Fact. n° | Référence de la facture | Numéro de la facture |
    Notre facture n° | Pièce n° | Document n° | Numéro de pièce | Facture # | Votre facture n° | N° doc."
  credit_number: "Avoir N° | N° d'avoir | Numéro d'avoir | N° avoir | Note de crédit n° | Réf. avoir | Avoir"
  bare_number: "Numéro | N° | No | Num. | N° pièce"
  date: "Date | Date de facture | Date de facturation | Date d'émission | Émise le | Date facture | Le |
    Date de la facture | Facturé le | En date du | Date pièce | Date d'édition de la facture | Date du document |
    Date fact. | Établie le | Date d'établissement | Facture du | Émis le | Date émission | Date facturation |
    Datée du | Date de pièce | Date doc."
  due_date: "Date d'échéance | Échéance | Echéance | À régler avant le | Date limite de paiement | Date de règlement |
    Échéance le | Payable le | Date limite | À payer avant le | Date d'exigibilité | Date échéance | Date d'echeance |
    Éch. | Date limite de règlement | À régler au plus tard le | À payer au plus tard le | Payable avant le |
    Paiement dû le | Échéance de paiement | Échéance au | Exigible le | Règlement attendu le | Date de prélèvement |
    À régler pour le | Date éch."
  order_number: "N° de commande | Commande | Bon de commande | Votre commande | Réf. commande | Commande n° |
    N° commande | Numéro de commande | N° Cde | Cde n° | Votre cde | V/Commande | V/Cde | Bon de commande n° | N° BC |
    BC n° | Référence commande | Commande client | Réf. cde client | Votre n° de commande | N° de bon de commande"
  customer_number: "Code client | N° client | Client | Compte | Numéro client | Numéro de client | N° de client |
    Client n° | Réf. client | Référence client | Compte client | N° de compte client | Identifiant client |
    Votre n° client | Code clt | N° abonné | Code tiers | N° d'adhérent"

  other_date: "Date de livraison | Date de commande | Livré le | Date d'expédition | Expédié le | Commandé le |
    Date du BL | Date du devis | Date de la prestation | Date d'intervention | Imprimé le | Date de vente |
    Date d'exécution | Prochaine facture | Début du contrat | Date cde"
  other_id: "Référence | BL N° | Devis | Contrat | Dossier | Bon de livraison | N° BL | N° de devis | N° de contrat |
    N/Réf. | V/Réf. | Nos références | Affaire | Chantier | N° de suivi | N° de colis | Réf. mandat | RUM |
    N° de dossier | Code fournisseur | N° de réservation | N° d'intervention | N° de marché | Code service"
  contact_person: "Contact | Commercial | Votre contact | Affaire suivie par | Représentant | Interlocuteur |
    Technicien | Établi par"
  terms: "Conditions de règlement | Conditions de paiement | Délai de paiement | Modalités de règlement | Cond. règl."
  terms_values: "{days} jours | À réception | {days} jours fin de mois | {days} jours net | Comptant |
    {days} jours date de facture | {days} j FDM | À la commande | {days} jours fin de mois le 10"
  method: "Mode de règlement | Règlement | Mode de paiement | Moyen de paiement | Payé par | Mode règl."
  methods: "Virement | Chèque | Prélèvement | CB | Virement bancaire | Prélèvement SEPA | Carte bancaire | LCR |
    Traite | Espèces | {providers}"
  period: "Période | Période de facturation | Période facturée | Période de consommation"
  currency: "Devise"
  customer_vat_id: "N° TVA client | Votre n° TVA | TVA client | N° TVA intracom. client | Votre n° intracommunautaire |
    N° TVA acheteur | V/N° TVA | Identifiant TVA du client | N° TVA du preneur | Votre identifiant TVA"

  facts_invoice: "Transporteur = {carriers} | Immatriculation = {=??-###-??}"
  facts_hotel_bill: "Chambre = {=%##} | Arrivée = {arrival} | Départ = {same_day}"
  facts_utility_bill: "Compteur = {references} | Prochaine facture = {future}"
  facts_credit_note: "Facture d'origine = {references} du {past}"
  datelines: "{city}, le {date} | Le {date}"
  page_numbers: "Page {n}/{m} | Page {n} sur {m}"

  supplier: "Émetteur | Vendeur | Fournisseur | Prestataire | Émis par | Vendu par | De | Facturé par | Société |
    Expéditeur | Créancier | Nos coordonnées | Émetteur de la facture"
  customer: "Adresse de facturation | Client | Facturé à | Destinataire | Adressé à | Facturer à | Acheteur |
    Client facturé | Doit | À | Vendu à | Coordonnées du client | Vos coordonnées | Adresse client | Facturation |
    Titulaire du contrat | Débiteur | Payeur"
  ship_to: "Adresse de livraison | Livré à | Livrer à | Lieu de livraison | Expédié à | Adresse du chantier |
    Lieu d'intervention | Lieu de consommation | Client livré"
  remit_to: "Chèque à l'ordre de | Règlement à adresser à | Adresse de paiement | Bénéficiaire"
  attention: "À l'attention de {people} | Service comptabilité"
  honorifics: "M. | Mme"
  name: "Nom"
  address: "Adresse"
  phone: "Tél. | Tél | Téléphone"
  vat_id: "N° TVA | TVA intracommunautaire | N° TVA intracom. | TVA | N° intracommunautaire | Numéro de TVA |
    N° TVA intracommunautaire | N° de TVA | TVA intra. | TVA intracom | N° TVA intra | Identifiant TVA |
    N° d'identification TVA | N° T.V.A. | TVA n° | Id. TVA | N° TVA CEE | N° intracom. | Notre n° TVA |
    Numéro de TVA intracommunautaire | N.I.I. | TVA UE"
  iban: "IBAN | IBAN | IBAN | IBAN | IBAN | Code IBAN | N° IBAN | Numéro IBAN | Compte IBAN | I.B.A.N. | Notre IBAN |
    Compte bancaire | N° de compte international | IBAN du bénéficiaire"

  slogans: "Vente - Dépannage - Location | Groupe {other_company}"
  officers: "SAS au capital de {capital} | {supplier} au capital de {capital} | RCS {city} {~=### ### ###} |
    SARL au capital de {capital} | Siège social : {address} | Capital social : {capital} | Gérant : {~people}"
  mailboxes: "contact | compta"
  bank_heading: "Coordonnées bancaires | RIB | Références bancaires | Règlement par virement |
    Informations de paiement | Relevé d'identité bancaire"
  bank: "Banque | Domiciliation"
  account_holder: "Titulaire | Titulaire du compte | Bénéficiaire"

  col_position: "N° | #"
  col_code: "Référence | Réf. | Code | Code article | Réf. article | N° article | Code produit"
  col_date: "Date"
  col_description: "Désignation | Description | Libellé | Article | Prestation | Désignation des articles | Produit |
    Détail | Nature des travaux | Intitulé | Libellé article | Produits et services | Détail des prestations"
  col_other: "Poids | Lot | Qté cdée | Reliquat | Colis | Cond."
  col_quantity: "Qté | Quantité | Qte | Nb | Qté livrée | Qté fact. | Quant. | Nombre | Heures | Qté facturée | Nbre |
    Volume"
  col_unit: "Unité | U"
  col_price: "P.U. HT | Prix unitaire | Prix unitaire HT | PU HT | Prix | Tarif | Prix U. | P.U. net | Px unit. |
    Prix HT | P.U. | PU | P.U.H.T. | Prix unit. HT | Prix net | PU brut | Tarif HT | Taux horaire | Coût unitaire |
    Px U. HT"
  col_discount: "Remise | Rem. % | % Rem. | Remise % | Rem. | Réduction"
  col_rate: "TVA | Taux | % TVA | Taux TVA | TVA % | Code TVA | Tx TVA"
  col_amount: "Montant HT | Total HT | Montant | Total | Prix total | Montant net | Mt HT | Montant H.T. | Total H.T. |
    Net HT | Total net HT | Total ligne | Mnt HT | Prix total HT | Sous-total | Valeur HT"
  col_tax: "Montant TVA | TVA | Mt TVA | Total TVA"
  col_gross: "Total TTC | TTC | Montant TTC | Mt TTC | Prix total TTC"
  col_credit: "Crédit"

  units_count: "u | pce | lot"
  units_time: "h | jour | forfait"
  details: "Du {day} au {later} | N° de série {references} | {Word} {word} {word} {word}"
  sections: "Fournitures | Abonnements | BL {references}"
  carried: "Report | À reporter"
  sum: "Total"

  subtotal: "Sous-total | Total brut HT | Sous total | Total articles | Total marchandises | Total des lignes |
    Montant brut | Total produits | S/Total | Total avant remise"
  net: "Total HT | Montant HT | Net HT | Total hors taxes | Sous-total HT | HT | Total H.T. | Total net HT |
    Montant total HT | Montant hors taxes | Net commercial | Montant H.T. | Total hors TVA | Total HTVA |
    Montant net HT | Total HT net | Total HT après remise | Total (HT) | Net H.T. | Base HT | Total général HT |
    Tot. HT | Total facture HT | Total HT remisé | Montant hors TVA"
  tax: "TVA {rate} | TVA ({rate}) | TVA à {rate} | Montant TVA | TVA {rate} sur {base} | T.V.A. {rate} | TVA | T.V.A. |
    Total TVA {rate} | Montant TVA {rate} | TVA au taux de {rate} | Montant de la TVA ({rate}) |
    TVA {rate} (base {base}) | TVA collectée {rate} | + TVA {rate} | {rate} TVA | TVA à {rate} sur {base}"
  tax_total: "Total TVA | Montant TVA | Taxes | TVA | Total T.V.A. | Montant de la TVA | Total des taxes |
    Montant total de TVA | TVA totale | Total taxes | Mt TVA | Tot. TVA | Montant T.V.A. | Total de la TVA"
  tax_included: "Dont TVA {rate} | dont TVA | TVA incluse | TVA comprise {rate} | Dont TVA à {rate} | Dont taxes |
    Y compris TVA {rate}"
  tax_base: "Base HT | Base | HT | Montant HT | Base TVA | Total HT | Assiette | Net HT | Base imposable |
    Base taxable | Bases HT | Mt HT | Hors taxes"
  table_rate: "Taux | Taux TVA | % TVA | TVA | Taux de TVA | Code"
  table_tax: "Montant TVA | TVA | Mt TVA | Montant | Total TVA | T.V.A."
  table_gross: "TTC | Total TTC | Montant TTC | T.T.C. | Total"
  unused_boxes: "Escompte | Port | Acompte | Remise | Port HT | Frais | Éco-taxe"
  total: "Total TTC | Montant TTC | Total | Montant total TTC | Total T.T.C. | TTC | Total général | Total facture |
    Montant total | Total toutes taxes | Montant T.T.C. | Total toutes taxes comprises | Total TVA comprise |
    Total TVAC | Total de la facture | Total (TTC) | Total général TTC | Total facture TTC | Tot. TTC | Total net TTC |
    Montant facturé TTC | Total TVA incluse | Prix total TTC"
  payable: "Net à payer | Total à payer | À payer | Montant à régler | Net à payer TTC | Montant à payer |
    Total à régler | Net à régler | Montant dû | Total dû | Somme à payer | À régler | Total TTC à payer | NET A PAYER |
    Montant net à payer | Somme due | Montant TTC à régler"
  balance: "Reste à payer | Solde dû | Net à payer | Solde à payer | Reste dû | Restant dû | Solde à régler |
    Reste à régler | Solde | Montant restant dû | Solde restant"
  paid: "Acompte | Déjà réglé | Acompte versé | Acomptes reçus | Déjà payé | Montant réglé | Règlement reçu | Arrhes |
    Acompte à déduire | Total réglé | Provision versée | Payé"

  discount: "Remise | Escompte | Remise globale | Remise commerciale | Réduction | Rabais | Ristourne |
    Geste commercial | Code promo | Remise fidélité | Total remise"
  shipping: "Frais de port | Port | Frais de livraison | Port et emballage | Transport | Frais d'expédition |
    Participation au port | Livraison"
  surcharge: "Éco-participation | Frais | Frais de dossier | Frais de gestion | Consigne | Surcharge carburant |
    Frais de facturation | Emballage"
  service: "Service"
  rounding: "Arrondi"
  tip: "Pourboire"
  previous_balance: "Solde précédent | Solde antérieur | Ancien solde | Facture précédente | Report de solde |
    Impayé antérieur"
  new_charges: "Montant de la facture | Total de cette facture | Total de la période | Facture du mois"
  converted: "Soit"

  intros: "Madame, Monsieur, | Objet : {Word} {word} |
    Veuillez trouver ci-dessous notre facture n° {number} du {date}. | Votre facture du {date} s'élève à {total}. |
    Suivant notre devis {references} du {past} | Prestations du {start} au {end}"
  order_sentences: "Votre commande n° {order} du {past} | Suivant bon de commande {order} |
    Commande {order} passée le {past} | V/Cde {order} - BL {references} | Merci pour votre commande {order}."
  pay_sentences: "Merci de régler {due} avant le {due_date}. | Règlement par virement au {due_date} |
    Payable sous {days} jours. | En votre aimable règlement au plus tard le {due_date}. |
    Facture payable le {due_date} pour la somme de {due}. | Merci de rappeler le n° {number} lors de votre règlement. |
    Veuillez virer {due} sur le compte {iban}. | Chèque à libeller à l'ordre de {supplier}. |
    Paiement à {days} jours, soit le {due_date}. | Échéance : {due} au {due_date} |
    Nous vous prions de régler cette facture avant le {due_date}. | Virement à {bank}, IBAN {iban}, BIC {bic} |
    Arrêtée la présente facture à la somme de {total}."
  paid_sentences: "Facture acquittée le {same_day}. | Réglé {paid_sum} le {same_day} par {cards}. |
    Facture soldée, ne pas payer. | Pour acquit."
  debit_sentences: "{due} seront prélevés le {due_date}. | Prélèvement sur le compte {customer_iban} |
    Le montant de {due} sera prélevé à partir du {due_date}. | Votre compte {customer_iban} sera débité le {due_date}. |
    Prélèvement automatique le {due_date}, mandat {references}."
  credit_sentences: "{total} à déduire de vos factures. | Nous vous rembourserons {total} par virement. |
    Avoir à valoir sur la facture {references}."
  discount_terms: "Escompte de 2% avant le {soon}. | Escompte de {saving} pour tout règlement avant le {soon}. |
    Si paiement avant le {soon} : {discounted}"
  tax_free_notes: "TVA non applicable, art. 293 B du CGI | Autoliquidation | Exonération de TVA, art. 262 ter I du CGI |
    TVA due par le preneur."

  notes: "Merci de votre confiance. | Pas d'escompte pour paiement anticipé. | TVA acquittée sur les encaissements. |
    TVA payée sur les débits. | Pour toute question : {mail} | Livraison prévue le {soon}. | Franco de port dès {fee}. |
    Prochaine facture vers le {future}. | Attention, nos coordonnées bancaires ont changé."
  legal: "Indemnité forfaitaire de recouvrement : 40 €. | Pénalités de retard : trois fois le taux légal. |
    {supplier} reste propriétaire des biens jusqu'au paiement. |
    Tout retard entraîne des pénalités et une indemnité de 40 € (art. L441-10 du Code de commerce). |
    En cas de litige, seul le tribunal de commerce de {city} est compétent. |
    Aucune réclamation ne sera admise après 8 jours. | Nos conditions générales de vente sont disponibles sur {web}. |
    Les marchandises voyagent aux risques du destinataire. |
    Membre d'une association agréée, le règlement par chèque est accepté."
  closings: "Cordialement"
  made_by: "Édité avec {programs}"
  slip_headings: "Papillon à joindre au règlement"
  stamps: "REÇU LE / {soon}"
  prefixes: "FA | F | FAC | FC"
  credit_prefixes: "AV | A"

  till_total: "Total | TOTAL TTC | Total à payer | Net à payer | Montant dû | A payer | Total EUR | TOTAL |
    Total ticket | Montant total | Total à régler | Total achats | Total dû"
  till_date: "Date | Le"
  time: "Heure"
  till_amount: "Montant"
  till_description: "Article"
  till_quantity: "Qté"
  till_price: "P.U."
  till_code: "Code"
  receipt_number: "Ticket | Ticket N° | N° ticket | Note n° | Reçu n° | Tck | Transaction | Addition n° | Facture n°"
  cash: "Espèces | Esp. | Reçu | Espèces reçues | Montant versé | Perçu"
  change: "Rendu | Monnaie | Rendu monnaie | Monnaie rendue | À rendre | Votre monnaie"
  card: "CB | Carte bancaire | CB sans contact | Carte bleue | Paiement CB | Titre restaurant | Carte"
  item_count: "Nb articles | Nombre d'articles | Total articles | Article(s)"

  till_facts: "Caisse = {=%} | Vendeur = {first}"
  till_notes: "Merci et à bientôt | {brand} vous remercie | Échange sous 30 jours | Merci de votre visite |
    Ticket à conserver | Prix nets, service compris | Vous avez économisé {part} | Solde fidélité : {part} |
    Échange possible jusqu'au {future}"
  card_notes: "TICKET CLIENT"
  card_facts: "Carte = {card_numbers} | N° auto = {=######}"
  welcomes: "Bienvenue chez"
  branches: "{other_company} | Centre commercial {last}"
  modifiers: "sans sauce | saignant"
  facts_dining: "Table = {=%#} | Couverts = {=%}"
  facts_fuel: "Pompe = {=%}"
  facts_ticket: "Entrée = {earlier} | Valable jusqu'au = {soon}"

  names_software: "* Informatique | * Solutions | * Numérique | * Systèmes | * Technologies"
  goods_software: "Abonnement mensuel | Hébergement | Licence | Maintenance | Nom de domaine | Sauvegarde en ligne |
    Assistance technique | Serveur dédié | Infogérance | Développement"
  names_consulting: "Cabinet * | * Conseil | Transports * | * & Associés | Agence * | * Ingénierie | * Expertise |
    * Logistique"
  goods_consulting: "Honoraires | Formation | Prestation de conseil | Déplacement | Loyer | Tenue comptable |
    Transport | Création graphique | Étude | Bulletins de paie | Bilan annuel | Audit | Traduction | Frais de dossier |
    Nettoyage des locaux | Rédaction d'actes"
  names_building: "Garage * | * Bâtiment | * et Fils | Menuiserie * | Plomberie * | * Électricité | Entreprise * |
    Carrosserie * | * TP"
  goods_building: "Main d'oeuvre | Pose | Vidange | Fournitures | Dépose et évacuation | Peinture deux couches |
    Carrelage | Remplacement chauffe-eau | Recherche de fuite | Tableau électrique | Équilibrage | Location nacelle"
  names_wholesale: "* Distribution | Ets * | * France | Établissements * | Comptoir * | * Industrie | * Matériaux |
    * Frères | Imprimerie * | Laboratoires *"
  goods_wholesale: "Ramette papier | Cartouche | Filtre à huile | Câble | Vis inox | Écran | Plaquettes de frein |
    Gants | Carton | Joint | Clavier | Enveloppes | Classeur à levier | Disjoncteur | Tube cuivre | Ruban adhésif |
    Film étirable | Roulement | Sac de ciment | Détergent | Chaise de bureau"
  names_hotel: "Hôtel * | Auberge * | Résidence * | Relais *"
  goods_hotel: "Nuitée | Petit-déjeuner | Taxe de séjour | Chambre double | Demi-pension | Parking | Minibar"
  names_energy: "* Énergie"
  goods_energy: "Électricité [kWh] | Gaz [kWh] | Eau [m³] | Abonnement | Acheminement"
  names_telecom: "* Télécom"
  goods_telecom: "Forfait mobile | Fibre | Appels"
  names_restaurant: "Le * | Brasserie * | Restaurant * | Chez * | Bistrot * | Crêperie *"
  goods_restaurant: "Plat du jour | Entrecôte | Verre de vin | Dessert | Menu | Formule midi | Salade de chèvre |
    Moules frites | Crème brûlée | Eau gazeuse | Bière pression"
  names_cafe: "Boulangerie * | Café *"
  goods_cafe: "Café | Baguette | Sandwich | Thé | Croissant | Pain au chocolat | Café crème | Quiche"
  names_grocery: "* Marché | Super *"
  goods_grocery: "Lait | Pommes [kg] | Jambon | Beurre | Yaourt | Oeufs x6 | Emmental râpé | Tomates [kg] | Farine |
    Jus d'orange | Lessive"
  names_shop: "Pharmacie * | Librairie *"
  goods_shop: "Piles | Shampooing | Livre"
  names_fuel: "Station *"
  goods_fuel: "Gazole [L] | SP95 [L] | SP98 [L] | Lavage"
  names_transit: "Parking * | Taxi *"
  goods_transit: "Stationnement | Course | Billet"

  tables_energy: "Relevé de compteur ; Compteur = {~=########} ; Ancien index = {=1####} ; Nouvel index = {=2####} ;
    Consommation = {=%##}"
  tables_telecom: "Détail des communications ; Date = {past} ; Numéro appelé = {phones} ; Durée = {=0#:3#} ; Coût =
    {charge}"
  tables_account: "Autres factures en cours ; Pièce = {references} ; Date = {past} ; Solde = {other_sum}"

local:
  rates: "20 10 5.5 | 20 5.5 | 19.6 5.5"
  tax_names: "TVA"
  numbers: "1 234,56 | 1 234,56 | 1234,56 | 1 234.56"
  streets: "{=%#} {road} | {=%}, {road}"
  legal_forms: "* SAS | SARL * | * SARL | * SA | SAS * | EURL * | * S.A.S. | * S.A.R.L. | * SASU | * S.A. | * EURL |
    * SNC | SELARL * | Sté * | * EI"
  banks: "Crédit Agricole | BNP Paribas | Banque Populaire | CIC {city}"
  phones: "0{=% ## ## ## ##} | 0{=%.##.##.##.##}"
  domains: ".fr | .com"
  country_names: "France"
  premises: "ZI {last} | BP {=%##}"
  registry: "SIRET = {~=### ### ### 000##} | APE = {~=####?} | SIREN = {~=#########}"
  accounts: "RIB = {~=##### ##### ########### ##}"
  vat_masks: "FR########### | FR ## ### ### ### | FR## #########"
  iban_accounts: "%######################"

countries:
  FR:
    share: 11
    currency: EUR
    layouts: {ledger: 5, letter: 3, modern: 3}
    chances: {footer: 1.2, tax_table: 0.5, totals_in_a_row: 0.3, number_in_title: 0.5, net_is_subtotal: 0.12}
    wording:
      colons: " : |  : | :"
