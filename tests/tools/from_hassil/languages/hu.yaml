language: hu
skip_words: [kérlek, légy szíves]
lists:
  fok: {range: {from: 5, to: 35, fractions: tenths}}
expansion_rules:
  névelő: "[a|az] "
  tárgy: "[(a|e|o|ö)]t"
  hely: "[j](a|e|á|é)[(m|d|nk)]"
  area: "<névelő>{area}[<hely>][ban|ben|on|en|ön|n]"
  name: "<névelő>{name}[<hely>][<tárgy>]"
intents:
  Felkapcsol:
    data:
      - sentences:
          - "kapcsold (fel|be) (<name>;[<area>])"
          - "<name> [fel|be]kapcsol(ás[a]|ni)"
  Beállít:
    data:
      - sentences: ["állítsd <name> {fok:temperature}[ ]fok[ra|os[ra]]", "<name> {fok:temperature}[-](ra|re)"]
