language: fi
skip_words: [kiitos, voisitko]
lists:
  määrä: {range: {from: 1, to: 2000}}
expansion_rules:
  missä: "(ssa|ssä|lla|llä|n)[kin]"
  päälle: "päälle"
intents:
  Sytytä:
    data:
      - sentences: ["(laita|pane) [{area}<missä>] {name}[n|t] <päälle>"]
      - sentences: ["sytytä {area}[<missä>][ ]valo[t|ja]"]
        slots: {domain: light}
      - sentences: ["<päälle> {name}"]
        expansion_rules: {päälle: "(käynnistä|avaa)"}
        excludes_context: {domain: [light]}
  Ajastin:
    data:
      - sentences: ["ajasta {määrä:amount} {yksikkö:unit}"]
        lists: {yksikkö: {values: [{in: "minuut(ti[a]|in)", out: 60}, {in: "tunti[a]", out: 3600}]}}
