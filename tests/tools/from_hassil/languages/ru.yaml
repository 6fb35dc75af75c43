language: ru
skip_words: [пожалуйста]
lists:
  яркость: {range: {from: 0, to: 100}}
  цвет:
    values:
      - {in: "красн<окончание>", out: red}
      - {in: "зел(е|ё)н<окончание>", out: green, context: {calm: true}}
expansion_rules:
  окончание: "(ый|ым|ого|ую)"
  где: "[в|во|на] {area}"
intents:
  Включить:
    data:
      - sentences: ["включи[те|ть] ({name};[<где>])"]
      - sentences: ["(включи[те|ть];свет;<где>)"]
        slots: {domain: light}
  Настроить:
    data:
      - sentences: ["{name} на {яркость:brightness}[%| процент[а|ов]]"]
      - sentences: ["сделай {name} {цвет:color} [цветом]"]
      - sentences: ["успокой {цвет:color}"]
        requires_context: {calm: {value: true, slot: quiet}}
