apiVersion: v2
name: nothing-wrong
description: Awkward values, each spelt as its consumer needs.
version: 0.1.0
appVersion: "v1.33.0"
