wait: 30s
password: made-up-Pass-1
config:
  host: db1
  dsn: app:made-up-Pass-2@tcp(db:3306)/app
  token: made-up-Pass-3
