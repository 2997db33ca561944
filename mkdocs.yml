# `make docs` builds the site in build/site. It needs no network, and loads nothing from another host.
site_name: backpost
site_description: Rocket League replays into answers.
site_dir: build/site
use_directory_urls: false  # so that the pages open from a folder too
strict: true
validation:
  omitted_files: warn
  absolute_links: warn
  unrecognized_links: warn
  anchors: warn
hooks: [tools/manual/site.py]

theme:
  name: material
  font: false
  icon: {logo: material/soccer-field}
  features: [content.code.copy, navigation.footer, navigation.tabs, toc.follow]
  palette:
    - {media: "(prefers-color-scheme: light)", scheme: default, primary: indigo, accent: orange}
    - {media: "(prefers-color-scheme: dark)", scheme: slate, primary: indigo, accent: orange}
extra_css: [site.css]

markdown_extensions:
  - md_in_html
  - pymdownx.highlight
  - pymdownx.superfences
  - toc:
      permalink: true
      toc_depth: 4
      # The anchors that GitHub makes, so that one link works in both places.
      slugify: !!python/object/apply:pymdownx.slugs.slugify {kwds: {case: lower}}

plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          paths: [src]
          options:
            docstring_options: {warnings: false}
            docstring_section_style: list
            extensions: [tools.manual.site:Examples]
            heading_level: 3
            inherited_members: true
            members_order: source
            show_bases: false
            show_if_no_docstring: true
            show_labels: false
            show_root_full_path: false
            show_root_heading: true
            show_signature_annotations: true
            show_source: false

nav:
  - Start:
      - Overview: README.md
      - install.md
      - windows.md
      - for-players.md
      - for-admins.md
      - for-data-scientists.md
      - troubleshooting.md
      - glossary.md
      - release-notes.md
  - Matches:
      - web.md
      - coaching.md
      - form.md
      - mechanics.md
      - value.md
      - library.md
      - collecting-replays.md
      - ratings.md
  - Leagues:
      - leagues.md
      - hosting.md
      - backup.md
  - Fair play:
      - fair-play.md
      - audit.md
      - signing.md
  - Reference:
      - reference.md
      - commands.md
      - figures.md
      - exports.md
      - Python:
          - At a glance: python.md
          - python/backpost.md
          - python/backpost.library.md
          - python/backpost.library.export.md
          - python/backpost.plot.md
          - python/backpost.ratings.md
          - python/backpost.signing.md
      - api.md
      - signature-format.md
      - cluster.md
  - Evidence:
      - accuracy.md
      - bots-method.md
      - ratings-method.md
      - benchmarks.md
      - fuzzing.md
  - Working on it:
      - CONTRIBUTING.md
      - architecture.md
      - replay-writer.md
