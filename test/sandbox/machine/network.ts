import { run } from '../run.js';
import { hostAddress, type NodeAddresses, type Slot } from './addresses.js';
import { tether } from './tether.js';

export interface Network {
  /** Wires up the network namespace of process `pid` as a node, with routes to the pods of its neighbours. */
  attach(pid: number, addresses: NodeAddresses, neighbours: NodeAddresses[]): Promise<void>;
  stop(): Promise<void>;
}

export const POD_BRIDGE = 'pods';

const macAddressOf = (address: string) =>
  `02:00:${Buffer.from(address.split('.').map(Number))
    .toString('hex')
    .replace(/..(?!$)/g, '$&:')}`;

/**
 * Joins the host and the nodes on one bridge. The bridge has a namespace of its own,
 * because on the host a firewall such as Docker's would drop the traffic between nodes.
 */
export async function startNetwork(slot: Slot, env: NodeJS.ProcessEnv): Promise<Network> {
  const hub = await tether("The sandbox's network", 'unshare', ['--net', 'sh', '-c', 'echo ready; exec cat'], env);
  const configure = (pid: number, commands: string[]) =>
    run('nsenter', [`--target=${pid}`, '--net', 'ip', '-batch', '-'], { env, input: `${commands.join('\n')}\n` });

  try {
    await configure(process.pid, [
      // Without this route, a dial to a pod or Service address would leave by the host's default route.
      `route add unreachable ${slot.range}`,
      `link add ${slot.name} type veth peer name host netns ${hub.pid}`,
      `address add ${hostAddress(slot)}/24 dev ${slot.name}`,
      `link set ${slot.name} up`,
    ]);
    await configure(hub.pid, ['link add nodes up type bridge', 'link set host master nodes up']);
  } catch (error) {
    await hub.cut();
    throw error;
  }

  return {
    async attach(pid, { node, podGateway, serviceRange }, neighbours) {
      await configure(hub.pid, [
        // A node that starts again has the same MAC address, as a machine does.
        `link add node${pid} type veth peer name eth0 address ${macAddressOf(node)} netns ${pid}`,
        `link set node${pid} master nodes up`,
      ]);
      await configure(pid, [
        'link set lo up',
        'link set eth0 up',
        `address add ${node}/24 dev eth0`,
        // A bridge without an address of its own changes it as pods come and go, which stalls the others.
        `link add ${POD_BRIDGE} address 02:00:00:00:00:01 up type bridge`,
        `address add ${podGateway}/24 dev ${POD_BRIDGE}`,
        // There is no default route, and the node's own packets need a route before kube-proxy can rewrite them.
        `route add ${serviceRange} dev ${POD_BRIDGE}`,
        ...neighbours.map((other) => `route add ${other.podRange} via ${other.node}`),
      ]);
    },
    stop: () => hub.cut(),
  };
}
