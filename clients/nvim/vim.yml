# What selene should know of Neovim.
base: lua51
globals:
  vim:
    any: true
  error:
    args:
      - type: any
