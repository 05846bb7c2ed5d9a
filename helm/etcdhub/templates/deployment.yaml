{{- $scheme := include "etcdhub.scheme" . | upper }}
{{- $claim := include "etcdhub.backupClaim" . }}
{{- $ca := .Values.database.ca }}
{{- $oneAtATime := and $claim (ne (include "etcdhub.backupAccessMode" .) "ReadWriteMany") }}
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ include "etcdhub.fullname" . }}
  namespace: {{ quote .Release.Namespace }}
  labels: {{- include "etcdhub.labels" . | nindent 4 }}
spec:
  replicas: {{ include "etcdhub.replicas" . }}
  selector:
    matchLabels: {{- include "etcdhub.hubSelector" . | nindent 6 }}
  strategy:
    type: RollingUpdate
    {{- if $oneAtATime }}
    {{- /* A new pod on another node would wait for ever for the old one's volume. */}}
    rollingUpdate: { maxSurge: 0, maxUnavailable: 1 }
    {{- else }}
    rollingUpdate: { maxSurge: 1, maxUnavailable: 0 }
    {{- end }}
  template:
    metadata:
      labels: {{- merge (include "etcdhub.labels" . | fromYaml) .Values.podLabels | toYaml | nindent 8 }}
      {{- with .Values.podAnnotations }}
      annotations: {{- toYaml . | nindent 8 }}
      {{- end }}
    spec:
      serviceAccountName: {{ include "etcdhub.serviceAccountName" . | quote }}
      automountServiceAccountToken: true
      {{- /* A Service named etcdhub would add variables that look like the hub's settings. */}}
      enableServiceLinks: false
      terminationGracePeriodSeconds: 60
      securityContext: {{- include "etcdhub.podSecurityContext" (list . .Values.podSecurityContext) | nindent 8 }}
      {{- range $field, $value := pick .Values "imagePullSecrets" "priorityClassName" "nodeSelector" "tolerations" "affinity" }}
      {{- if $value }}
      {{ $field }}: {{- toYaml $value | nindent 8 }}
      {{- end }}
      {{- end }}
      topologySpreadConstraints:
        {{- with .Values.topologySpreadConstraints }}
        {{- toYaml . | nindent 8 }}
        {{- else }}
        {{- range list "kubernetes.io/hostname" "topology.kubernetes.io/zone" }}
        - topologyKey: {{ . }}
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {{- include "etcdhub.hubSelector" $ | nindent 14 }}
          matchLabelKeys: [pod-template-hash]
        {{- end }}
        {{- end }}
      {{- if .Values.trialPostgres.enabled }}
      {{- /* The hub exits if Postgres is not there at its start, and would then wait out the back-off. */}}
      initContainers:
        - name: wait-for-postgres
          image: {{ quote .Values.trialPostgres.image }}
          command:
            - sh
            - -c
            - until pg_isready --host={{ include "etcdhub.postgresName" . }} --username=etcdhub --timeout=2; do sleep 1; done
          securityContext: {{- toYaml .Values.securityContext | nindent 12 }}
          resources: {{- toYaml .Values.resources | nindent 12 }}
      {{- end }}
      containers:
        - name: hub
          {{- with .Values.image }}
          image: "{{ .repository }}{{ if .digest }}@{{ .digest }}{{ else }}:{{ .tag | default $.Chart.AppVersion }}{{ end }}"
          imagePullPolicy: {{ .pullPolicy }}
          {{- end }}
          args: [serve]
          env:
            {{- include "etcdhub.settings" . | trim | nindent 12 }}
            {{- include "etcdhub.secretSettings" . | nindent 12 }}
            {{- /* Credential plugins keep their caches in the home folder, and the root is read-only. */}}
            - { name: HOME, value: /tmp }
            {{- if or $ca.configMap $ca.secret }}
            - { name: PGSSLROOTCERT, value: /etc/etcdhub/postgres/ca.crt }
            {{- end }}
            {{- with .Values.extraEnv }}
            {{- toYaml . | nindent 12 }}
            {{- end }}
          ports:
            - { name: api, containerPort: 8420 }
          {{- /* The hub listens only after its migrations, which get ten minutes. */}}
          startupProbe:
            httpGet: { path: /healthz, port: api, scheme: {{ $scheme }} }
            periodSeconds: 2
            timeoutSeconds: 2
            failureThreshold: 300
          {{- /* Not /readyz: a restart does nothing for an outage of Postgres. */}}
          livenessProbe:
            httpGet: { path: /healthz, port: api, scheme: {{ $scheme }} }
            periodSeconds: 10
            timeoutSeconds: 5
            failureThreshold: 6
          readinessProbe:
            httpGet: { path: /readyz, port: api, scheme: {{ $scheme }} }
            periodSeconds: 5
            timeoutSeconds: 5
          lifecycle:
            {{- /* Proxies go on sending requests until they hear that the pod is leaving. */}}
            preStop:
              sleep: { seconds: 5 }
          securityContext: {{- toYaml .Values.securityContext | nindent 12 }}
          resources: {{- toYaml .Values.resources | nindent 12 }}
          volumeMounts:
            - { name: tmp, mountPath: /tmp }
            - { name: scratch, mountPath: /scratch }
            {{- /* Without a claim, the image's /backups stays closed, so a file:// backup fails rather than vanish with the pod. */}}
            {{- if $claim }}
            - { name: backups, mountPath: /backups }
            {{- end }}
            {{- if .Values.tls.secretName }}
            - { name: tls, mountPath: /etc/etcdhub/tls, readOnly: true }
            {{- end }}
            {{- if or $ca.configMap $ca.secret }}
            - { name: postgres-ca, mountPath: /etc/etcdhub/postgres, readOnly: true }
            {{- end }}
            {{- with .Values.extraVolumeMounts }}
            {{- toYaml . | nindent 12 }}
            {{- end }}
      volumes:
        - name: tmp
          emptyDir: { sizeLimit: 64Mi }
        - name: scratch
          emptyDir: {}
        {{- with $claim }}
        - name: backups
          persistentVolumeClaim: { claimName: {{ quote . }} }
        {{- end }}
        {{- with .Values.tls.secretName }}
        - name: tls
          secret: { secretName: {{ quote . }} }
        {{- end }}
        {{- with or $ca.configMap $ca.secret }}
        - name: postgres-ca
          projected:
            sources:
              - {{ $ca.secret | empty | ternary "configMap" "secret" }}:
                  name: {{ quote . }}
                  items: [{ key: {{ quote $ca.key }}, path: ca.crt }]
        {{- end }}
        {{- with .Values.extraVolumes }}
        {{- toYaml . | nindent 8 }}
        {{- end }}
