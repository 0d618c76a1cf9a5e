# Four ranks as an indexed Job. It needs an image with blockgraph installed, and a ReadWriteMany
# claim that holds the graph. The ranks meet through that volume, so there is no Service or Secret.
# When one pod fails all do; they are replaced, meet again, and go on from the last checkpoint.
apiVersion: batch/v1
kind: Job
metadata:
  name: blockgraph
spec:
  completionMode: Indexed
  completions: 4
  parallelism: 4     # All ranks must run at once,
  backoffLimit: 20   # and each failure costs a retry for every one of them.
  template:
    spec:
      restartPolicy: Never
      containers:
        - name: rank
          image: blockgraph:0.1.0
          workingDir: /data
          command: [blockgraph, run, pagerank, web.blocks, --output, ranks.tsv]
          args:
            - --transport=tcp
            - --size=4   # Kubernetes gives a pod its index, but not the count.
            - --rendezvous=rendezvous
            - --meeting-timeout=900   # Longer than the greatest back-off between pods.
            - --checkpoint=checkpoint
            - --resume
          resources:
            limits: {cpu: "8", memory: 32Gi}
          volumeMounts:
            - {name: data, mountPath: /data}
      volumes:
        - name: data
          persistentVolumeClaim: {claimName: graphs}
