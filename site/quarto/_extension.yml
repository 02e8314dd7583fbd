title: MDP bounds
version: 0.2.1
quarto-required: ">=1.4.0"
contributes:
  shortcodes:
    - quarto.lua
