apiVersion: v2
name: unquoted-password
description: A password goes unquoted into a YAML file inside a Secret.
version: 0.1.0
appVersion: "v0.28.1"
