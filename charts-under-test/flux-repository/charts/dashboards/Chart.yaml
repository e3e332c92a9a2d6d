apiVersion: v2
name: dashboards
description: Grafana, with mail
version: 1.0.0
