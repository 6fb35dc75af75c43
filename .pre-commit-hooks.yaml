- id: cdpc-lint
  name: cdpc lint
  description: Check the grammar of Markdown and plain text.
  entry: cdpc lint
  language: python
  files: (?i)\.(md|markdown|mdown|mkd|txt|text)$
  exclude: (^|/)([^/]*requirements[^/]*|constraints[^/]*|CMakeLists|robots)\.txt$
  require_serial: true
