import {
  QueryClient,
  useInfiniteQuery,
  useMutation,
  useQuery,
  type UseInfiniteQueryResult,
  type UseMutationResult,
  type UseQueryResult,
} from '@tanstack/react-query';
import { api, bodyOf, idOf, listAll, named, type PageReader } from './client';
import type { Cluster, Context, ObjectName, Provider } from './types';

export const QUICKLY = { refetchInterval: 2000 };
/** Options for a query whose data is costly, audited, or being edited. */
export const ONCE = { refetchInterval: false, refetchOnWindowFocus: false, gcTime: 0, meta: { once: true } } as const;

export const queryClient = new QueryClient({
  defaultOptions: {
    // The next poll is the retry. A hub on loopback answers even when the browser is offline.
    queries: { refetchInterval: 10_000, retry: false, networkMode: 'always', refetchOnReconnect: false },
    mutations: { networkMode: 'always' },
  },
});

/** A mutation, after which whatever is shown is read again. */
export function useChange<Result, Given = void>(
  change: (given: Given) => Promise<Result>,
  onSuccess?: (result: Result) => unknown,
): UseMutationResult<Result, Error, Given> {
  return useMutation({
    mutationFn: change,
    onSuccess: (result) => void onSuccess?.(result),
    onSettled: () => void queryClient.invalidateQueries({ predicate: ({ meta }) => !meta?.once }),
  });
}

/** A list that grows by a page when asked. */
export function usePages<Item>(
  queryKey: unknown[],
  limit: number,
  read: PageReader<Item>,
  options: Partial<typeof ONCE> | typeof QUICKLY = {},
): UseInfiniteQueryResult<Item[]> {
  return useInfiniteQuery({
    queryKey,
    queryFn: ({ pageParam }) => bodyOf(read({ limit, continue: pageParam || undefined })),
    initialPageParam: '',
    getNextPageParam: (page) => page.continue,
    select: ({ pages }) => pages.flatMap(({ items }) => items),
    ...options,
  });
}

export function useCluster(name: ObjectName): UseQueryResult<Cluster> {
  return useQuery({
    queryKey: ['cluster', idOf(name)],
    queryFn: () => bodyOf(api.GET('/api/v1/namespaces/{namespace}/clusters/{name}', { params: named(name) })),
    ...QUICKLY,
  });
}

export function useContexts(): UseQueryResult<Context[]> {
  return useQuery({
    queryKey: ['contexts'],
    queryFn: () => listAll((query) => api.GET('/api/v1/contexts', { params: { query } })),
  });
}

export function useProviders(): UseQueryResult<Provider[]> {
  return useQuery({
    queryKey: ['providers'],
    queryFn: () => listAll((query) => api.GET('/api/v1/providers', { params: { query } })),
    refetchInterval: ({ state }) => (state.data ? false : 5000),
    staleTime: 60_000,
  });
}
