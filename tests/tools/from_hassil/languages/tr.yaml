language: tr
skip_words: [lütfen]
lists:
  yüzde: {range: {from: 0, to: 100}}
  not: {wildcard: true}
expansion_rules:
  yer: "{area}['][n](d|t)(a|e)[ki]"
  nesne: "{name}['][y|n](ı|i|u|ü)"
intents:
  Aç:
    data:
      - sentences: ["[<yer>] <nesne> aç[ar mısın]"]
      - sentences: ["<yer> (ışığı|Işıkları) (aç|yak)"]
        slots: {domain: light}
  Ayarla:
    data:
      - sentences: ["<nesne> (yüzde |%){yüzde:level}['][y](a|e) (ayarla|indir)"]
  İlet:
    data:
      - sentences: ["{not:message} diye İlet"]
