/** Where init.sh puts things inside a node. */
export const IN_NODE = {
  folder: '/run/sandbox/node',
  kubernetes: '/run/sandbox/kubernetes',
  store: '/run/sandbox/store',
  debian: '/run/sandbox/debian',
  pids: '/run/sandbox/pids',
};

export const CTR = [`${IN_NODE.debian}/bin/ctr`, '--namespace=k8s.io'];

export const API_PORT = 6443;

/** In a cluster's folder: the names below `.invalid` that its DNS answers for. */
export const HOSTS_FILE = 'hosts';

/** In a node's folder: the manifests of its static pods. */
export const STATIC_PODS = 'manifests';
