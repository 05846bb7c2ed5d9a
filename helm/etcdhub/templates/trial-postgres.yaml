{{- if .Values.trialPostgres.enabled }}
{{- $name := include "etcdhub.postgresName" . }}
apiVersion: v1
kind: Service
metadata:
  name: {{ $name }}
  namespace: {{ quote .Release.Namespace }}
  labels: {{- include "etcdhub.postgresLabels" . | nindent 4 }}
spec:
  selector: {{- include "etcdhub.postgresSelector" . | nindent 4 }}
  ports:
    - { name: postgres, port: 5432 }
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: {{ $name }}
  namespace: {{ quote .Release.Namespace }}
  labels: {{- include "etcdhub.postgresLabels" . | nindent 4 }}
spec:
  serviceName: {{ $name }}
  replicas: 1
  selector:
    matchLabels: {{- include "etcdhub.postgresSelector" . | nindent 6 }}
  template:
    metadata:
      {{- /* Without the chart's version, so that an upgrade of the hub does not restart its database. */}}
      labels: {{- include "etcdhub.postgresSelector" . | nindent 8 }}
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext: {{- include "etcdhub.podSecurityContext" (list . .Values.trialPostgres.podSecurityContext) | nindent 8 }}
      {{- with .Values.imagePullSecrets }}
      imagePullSecrets: {{- toYaml . | nindent 8 }}
      {{- end }}
      containers:
        - name: postgres
          image: {{ quote .Values.trialPostgres.image }}
          command:
            - sh
            - -ec
            - |
              # Renamed when it is whole, so that a crash leaves no half-made database.
              if [ ! -d "$PGDATA" ]; then
                rm -rf "$PGDATA.new"
                initdb --pgdata="$PGDATA.new" --username=etcdhub --pwfile=/etc/etcdhub/password \
                  --auth=scram-sha-256 --encoding=UTF8 --no-locale
                echo 'host all all all scram-sha-256' >>"$PGDATA.new/pg_hba.conf"
                mv "$PGDATA.new" "$PGDATA"
              fi
              # fsGroup may have opened it to the group, which Postgres refuses.
              chmod 700 "$PGDATA"
              exec postgres -h '*' -k /tmp
          env:
            - { name: PGDATA, value: /data/postgres }
          ports:
            - { name: postgres, containerPort: 5432 }
          readinessProbe:
            exec:
              command: [pg_isready, --host=127.0.0.1, --username=etcdhub]
            periodSeconds: 3
            timeoutSeconds: 5
          securityContext: {{- toYaml .Values.securityContext | nindent 12 }}
          resources: {{- toYaml .Values.trialPostgres.resources | nindent 12 }}
          volumeMounts:
            - { name: data, mountPath: /data }
            - { name: tmp, mountPath: /tmp }
            - { name: password, mountPath: /etc/etcdhub, readOnly: true }
      volumes:
        - name: tmp
          emptyDir: { sizeLimit: 16Mi }
        - name: password
          secret:
            secretName: {{ include "etcdhub.secretName" . | quote }}
            items: [{ key: postgres-password, path: password }]
  volumeClaimTemplates:
    - apiVersion: v1
      kind: PersistentVolumeClaim
      metadata: { name: data }
      spec:
        accessModes: [ReadWriteOnce]
        {{- with .Values.trialPostgres.storageClassName }}
        storageClassName: {{ quote . }}
        {{- end }}
        resources:
          requests: { storage: {{ .Values.trialPostgres.size }} }
{{- end }}
