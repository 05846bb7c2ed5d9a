apiVersion: v2
name: etcdhub
description: Declare and watch etcd clusters across many Kubernetes clusters
type: application
version: 0.1.0
appVersion: 0.1.0
# For the preStop hook that sleeps without a shell.
kubeVersion: '>=1.30.0-0'
keywords: [etcd, backup, multi-cluster]
annotations:
  licenses: Apache-2.0
