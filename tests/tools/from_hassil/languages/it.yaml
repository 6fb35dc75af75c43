language: it
skip_words: [per favore, puoi]
lists:
  livello: {range: {from: 0, to: 100}}
  brano: {wildcard: true}
expansion_rules:
  the: "(il|lo|la|i|gli|le|l')"
  in: "(in|nel[lo|la|l']|del[lo|la|l'])"
intents:
  Accendi:
    data:
      - sentences: ["accend(i|ere) ([<the>] {name};[<in> {area}])"]
      - sentences: ["accend(i|ere) [tutte] [<the>] luc(e|i) <in> [<the>] {area}"]
        slots: {domain: light}
  Imposta:
    data:
      - sentences: ["(imposta|metti) [<the>] {name} a[l|ll'] {livello:level}[ ][%|per[ ]cento]"]
  Suona:
    data:
      - sentences: ["metti {brano:song}", "metti {brano:song} <in> {area}"]
