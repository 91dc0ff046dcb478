project = "A compiler"
extensions = ["myst_parser"]
html_theme = "furo"
root_doc = "contents"
