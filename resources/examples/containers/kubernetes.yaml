# Untried: this has not been applied to a cluster. Each pod is a node, named after the pod.
# /healthz does not depend on Redis, so an outage restarts no pod. /readyz holds back a rollout that cannot connect.
# Mount the ConfigMap as a folder, since a subPath is never updated.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: solocron
spec:
  replicas: 3
  selector:
    matchLabels: { app: solocron }
  template:
    metadata:
      labels: { app: solocron }
    spec:
      terminationGracePeriodSeconds: 330
      containers:
        - name: node
          image: your-image
          command: [solocron, node, --jobs, /jobs, --listen, ":9090", --stop-timeout, 5m, --log-format, json]
          env:
            - name: SOLOCRON_REDIS_URL
              valueFrom:
                secretKeyRef: { name: solocron, key: redis-url }
          ports:
            - { name: probes, containerPort: 9090 }
          livenessProbe:
            httpGet: { path: /healthz, port: probes }
            timeoutSeconds: 5
          readinessProbe:
            httpGet: { path: /readyz, port: probes }
          volumeMounts:
            - { name: jobs, mountPath: /jobs, readOnly: true }
      volumes:
        - name: jobs
          configMap: { name: solocron-jobs }
