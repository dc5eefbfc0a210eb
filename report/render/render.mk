# The page's style and script are built into the program.
$(call objects,report/render/html.c): report/render/page.css report/render/page.js report/render/filter.js
