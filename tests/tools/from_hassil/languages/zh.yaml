language: zh-CN
settings: {ignore_whitespace: true}
skip_words: [请, 帮我, 一下]
lists:
  亮度: {range: {from: 0, to: 100}}
  歌: {wildcard: true}
  颜色: {values: [{in: "红[色]", out: red}, {in: "暖白[色|光]", out: warm}]}
expansion_rules:
  开: "(打开|开[启])"
  地点: "[{area}[里|里面][的]]"
intents:
  TurnOn:
    data:
      - sentences: ["<开><地点>{name}", "[把|将]<地点>{name}<开>"]
      - sentences: ["<开>{area}[的][所有]灯"]
        slots: {domain: light}
  Set:
    data:
      - sentences:
          - "[把]{name}[的]亮度(调|设置)(到|为)[百分之]{亮度:brightness}[%]"
          - "[把]{name}(调|变)成{颜色:color}"
  Play:
    data:
      - sentences: ["[在{area}]播放{歌:song}", "用{name}放{歌:song}这首歌"]
