apiVersion: v2
name: suites
version: 0.1.0
