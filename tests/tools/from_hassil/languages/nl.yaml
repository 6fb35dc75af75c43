language: nl
skip_words: [alsjeblieft, even, kun je]
lists:
  minuten: {range: {from: 1, to: 120}}
expansion_rules:
  name: "[de|het] {name}"
  area: "[de|het] {area}"
  lamp: "[de|het] (lamp[en]|licht[en]|verlichting)"
intents:
  ZetAan:
    data:
      - sentences:
          - "[zet|doe] [<area>[ ]]<name> aan"
          - "(<name>;[in <area>]) aan[ ](zetten|doen)"
      - sentences: ["[zet|doe] <area>[ ]<lamp> aan", "[zet|doe] (<lamp>;in <area>;aan)"]
        slots: {domain: light}
  Wekker:
    data:
      - sentences: ["zet een {minuten:minutes}[ |-]minu(ut|ten)[ ](wekker|timer)"]
      - sentences: ["wek me om {0..23:hour}(:| uur ){0..55,5:minute}"]
