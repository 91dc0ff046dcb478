- id: phiscope-lint
  name: Phiscope's warnings
  description: Warns of FileCheck tests that check less than they seem to
  entry: phiscope lint
  language: rust
  files: \.(ll|mlir|mir|s|test|c|cpp)$
  types: [text]
