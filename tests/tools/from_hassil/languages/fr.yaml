language: fr
skip_words: ["s'il te plaît", peux-tu, merci]
lists:
  degres: {range: {from: 0, to: 90, fractions: halves}}
  couleur:
    values:
      - {in: "blanc[he]", out: white}
      - {in: "bleu[e] (ciel|clair[e])", out: sky}
      - rouge
      - "vert[e]"
  article: {wildcard: true}
expansion_rules:
  le: "(le |la |les |l')"
  de: "(du |de la |de l'|des |d')"
  dans: "(dans [<le>]|<de>|à l'|au )"
  allume: "allum(e|er|ez)"
intents:
  Allumer:
    data:
      - sentences: ["<allume> [<le>]{name} [<dans>{area}]", "<dans>{area} <allume> <le>{name}"]
        requires_context: {domain: [light, fan]}
      - sentences: ["(<allume>|mets) <le>lumière[s] <dans>{area}"]
        slots: {domain: light}
      - sentences: ["allume[-moi] <le>lumière[s] [ici]"]
        slots: {domain: light}
        requires_context: {area: {slot: true}}
  Régler:
    data:
      - sentences: ["(règle|mets) <le>{name} (à|sur) {degres:temperature}[[ ]°[C]| degré[s]]"]
        excludes_context: {domain: light}
      - sentences: ["mets <le>{name} en {couleur:color}"]
  Demander:
    data:
      - sentences: ["est-ce qu(e |')<le>{name} est allumé[e]", "qu'y a-t-il <dans>{area}"]
  Ajouter:
    data:
      - sentences: ["ajoute [<de>]{article:item} à ma liste"]
