# One shard of a campaign for each pod of an indexed Job (Kubernetes 1.33 or later).
#
# Put in your own image, with jmlfuzz and a JDK, and a ReadWriteMany volume that holds the sources.
# `completions`, `parallelism` and the number in --shard must agree. Afterwards, run `jmlfuzz merge`
# where the volume is mounted.
apiVersion: batch/v1
kind: Job
metadata:
  name: jmlfuzz
spec:
  completionMode: Indexed
  completions: 4
  parallelism: 4
  # A pod that is started again goes on from its saved inputs.
  backoffLimitPerIndex: 6
  podFailurePolicy:
    rules:
      - action: Ignore
        onPodConditions:
          - type: DisruptionTarget
            status: "True"
      # SIGTERM came before --time was up, so the shard is not finished.
      - action: Ignore
        onExitCodes:
          operator: In
          values: [143]
      # Findings, or nothing to test: another try would say the same.
      - action: FailIndex
        onExitCodes:
          operator: In
          values: [1, 3]
  template:
    spec:
      restartPolicy: Never
      # Time to write the summary.
      terminationGracePeriodSeconds: 120
      automountServiceAccountToken: false
      containers:
        - name: jmlfuzz
          image: registry.example/jmlfuzz:latest
          workingDir: /campaign
          command: [jmlfuzz, run, src, --shard, auto/4, --time, 2d, -j, "2"]
          resources:
            requests: { cpu: "2", memory: 6Gi }
            limits: { memory: 6Gi }
          volumeMounts:
            - { name: campaign, mountPath: /campaign }
      volumes:
        - name: campaign
          persistentVolumeClaim:
            claimName: jmlfuzz-campaign
