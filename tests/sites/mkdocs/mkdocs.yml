site_name: A compiler
site_url: !ENV SITE_URL
theme:
  name: material
  font: false
  features: [navigation.instant, navigation.sections, content.code.copy]
  palette:
    - scheme: default
      toggle: { icon: material/brightness-7, name: Go dark }
    - scheme: slate
      toggle: { icon: material/brightness-4, name: Go light }
markdown_extensions:
  - pymdownx.superfences
  - pymdownx.highlight: { linenums: true }
