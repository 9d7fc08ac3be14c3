repo:
  namespace: bgme
  api: v2.0
