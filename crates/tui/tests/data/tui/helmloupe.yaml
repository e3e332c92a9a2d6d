charts:
  - path: mailer
    environments:
      prod: {values: [prod.yaml]}
