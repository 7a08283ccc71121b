"""Sphinx's settings."""

project = html_title = "micrograd_nn"
extensions = ["myst_nb"]

nb_execution_mode = "off"  # reading.py has run the lessons
nb_render_image_options = {"alt": "Plot"}
nb_output_stderr = "remove"  # such as matplotlib's note that it is listing the fonts
myst_heading_anchors = 3
smartquotes = False  # or --seed would get a dash
highlight_language = "text"

html_theme = "furo"
pygments_dark_style = "github-dark"  # the default underlines modules as if they were links
html_static_path = ["static"]
html_css_files = ["site.css"]
html_copy_source = html_show_copyright = html_use_index = False
