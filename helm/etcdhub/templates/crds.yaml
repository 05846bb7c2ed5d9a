{{- /* Not in crds/, which Helm installs once and never upgrades. Removing a CRD would remove its resources. */ -}}
{{- if .Values.crds.install }}
{{- range $path, $_ := .Files.Glob "generated/crds/*.yaml" }}
{{- $definition := $.Files.Get $path | fromYaml }}
{{- $_ := set $definition.metadata "labels" (include "etcdhub.labels" $ | fromYaml) }}
{{- $_ := set $definition.metadata "annotations" (include "etcdhub.keep" $ | fromYaml) }}
---
{{ toYaml $definition }}
{{- end }}
{{- end }}
