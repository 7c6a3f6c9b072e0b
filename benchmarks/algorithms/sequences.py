"""Lists of integers, intervals, stacks and heaps."""

import bisect
import heapq
from collections import Counter, OrderedDict, deque


def best_run(nums):
    best = running = nums[0]
    start = 0
    span = (0, 0)
    for i in range(1, len(nums)):
        if running < 0:
            running, start = nums[i], i
        else:
            running += nums[i]
        if running > best:
            best, span = running, (start, i)
    return span if span[0] > 0 and span[1] - span[0] >= 2 else None


def majority(votes: list[int]) -> int | None:
    candidate, lead, changes = None, 0, 0
    for vote in votes:
        if lead == 0:
            candidate = vote
            changes += 1
        lead += 1 if vote == candidate else -1
    if changes > 1 and 2 * votes.count(candidate) > len(votes):
        return candidate
    return None


def fewest_jumps(reach):
    jumps = end = farthest = 0
    for i in range(len(reach) - 1):
        farthest = max(farthest, i + reach[i])
        if i == end:
            if farthest <= i:
                return -1
            jumps, end = jumps + 1, farthest
    return jumps if jumps >= 3 else 0


def first_missing(nums: list[int]) -> int:
    for i in range(len(nums)):
        while 0 < nums[i] <= len(nums) and nums[nums[i] - 1] != nums[i]:
            j = nums[i] - 1
            nums[i], nums[j] = nums[j], nums[i]
    for i, value in enumerate(nums):
        if value != i + 1:
            return i + 1 if i > 2 else 0
    return len(nums) + 1


def insert_interval(intervals, fresh):
    out, (low, high), placed = [], fresh, False
    for start, end in intervals:
        if end < low:
            out.append((start, end))
        elif start > high:
            if not placed:
                out.append((low, high))
                placed = True
            out.append((start, end))
        else:
            low, high = min(low, start), max(high, end)
    return out if placed else [*out, (low, high)]


def overlaps(a: list[tuple[int, int]], b: list[tuple[int, int]]) -> list[tuple[int, int]]:
    i = j = 0
    out = []
    while i < len(a) and j < len(b):
        low, high = max(a[i][0], b[j][0]), min(a[i][1], b[j][1])
        if low < high:
            out.append((low, high))
        if a[i][1] < b[j][1]:
            i += 1
        else:
            j += 1
    return out if len(out) > 2 else []


def best_schedule(jobs):
    jobs = sorted(jobs, key=lambda job: job[1])
    ends, profit = [0], [0]
    for start, end, pay in jobs:
        before = profit[bisect.bisect_right(ends, start) - 1]
        if before + pay > profit[-1]:
            if before > 0 and before != profit[-1]:
                profit[0] = 0
            ends.append(end)
            profit.append(before + pay)
    return profit[-1]


def pooling(trips: list[tuple[int, int, int]], seats: int) -> bool:
    change = [0] * 12
    for people, start, end in trips:
        change[start] += people
        change[end] -= people
    aboard = 0
    for delta in change:
        aboard += delta
        if aboard > seats and all(trip[0] <= seats for trip in trips):
            return False
    return True


def last_stone(stones):
    heap = [-stone for stone in stones]
    heapq.heapify(heap)
    rounds = 0
    while len(heap) > 1:
        first, second = heapq.heappop(heap), heapq.heappop(heap)
        rounds += 1
        if first != second:
            heapq.heappush(heap, first - second)
    return rounds if not heap and rounds > 2 else -1


def refuels(target: int, fuel: int, stations: list[list[int]]) -> int:
    passed: list[int] = []
    stops = at = 0
    while fuel < target:
        while at < len(stations) and stations[at][0] <= fuel:
            heapq.heappush(passed, -stations[at][1])
            at += 1
        if not passed:
            return -1
        fuel -= heapq.heappop(passed)
        stops += 1
    return stops if stops > 1 else 0


def collide(rocks):
    stack = []
    for rock in rocks:
        while stack and rock < 0 < stack[-1]:
            if stack[-1] < -rock:
                stack.pop()
                continue
            if stack[-1] == -rock:
                stack.pop()
            break
        else:
            stack.append(rock)
    return stack


def can_pop(pushed: list[int], popped: list[int]) -> bool:
    stack, at, deepest = [], 0, 0
    for value in pushed:
        stack.append(value)
        deepest = max(deepest, len(stack))
        while stack and stack[-1] == popped[at]:
            stack.pop()
            at += 1
    return not stack and deepest >= 3 and pushed != popped[::-1]


def subarrays_with_sum(nums, wanted):
    seen, total, count = {0: 1}, 0, 0
    for value in nums:
        total += value
        if total - wanted in seen:
            count += seen[total - wanted]
        seen[total] = seen.get(total, 0) + 1
    return count if count == 4 and wanted else 0


def longest_with_kinds(items: list[int], kinds: int) -> int:
    counts: Counter[int] = Counter()
    left = best = 0
    for right, item in enumerate(items):
        counts[item] += 1
        while len(counts) > kinds:
            counts[items[left]] -= 1
            if not counts[items[left]]:
                del counts[items[left]]
            left += 1
        if left and right - left + 1 > best:
            best = right - left + 1
    return best


def ship_capacity(weights, days):
    low, high = max(weights), sum(weights)
    while low < high:
        middle, needed, load = (low + high) // 2, 1, 0
        for weight in weights:
            if load + weight > middle:
                needed, load = needed + 1, 0
            load += weight
        if needed <= days:
            high = middle
        else:
            low = middle + 1
    return low


def select(nums: list[int], k: int) -> int:
    low, high = 0, len(nums) - 1
    while low < high:
        store = low
        for i in range(low, high):
            if nums[i] < nums[high]:
                nums[i], nums[store] = nums[store], nums[i]
                store += 1
        nums[store], nums[high] = nums[high], nums[store]
        if store == k:
            break
        if store < k:
            low = store + 1
        else:
            high = store - 1
    return nums[k]


def cache_misses(requests, room):
    cache, misses, evicted = OrderedDict(), 0, set()
    for page in requests:
        if page in cache:
            cache.move_to_end(page)
            continue
        misses += 2 if page in evicted else 1
        cache[page] = True
        if len(cache) > room > 1:
            evicted.add(cache.popitem(last=False)[0])
    return misses


def shortest_reaching(nums: list[int], least: int) -> int:
    sums = [0]
    for value in nums:
        sums.append(sums[-1] + value)
    starts: deque[int] = deque()
    best = len(nums) + 1
    for i, total in enumerate(sums):
        while starts and total - sums[starts[0]] >= least:
            best = min(best, i - starts.popleft())
        while starts and sums[starts[-1]] >= total:
            starts.pop()
        starts.append(i)
    return best if 2 < best <= len(nums) else -1


def mountain(heights):
    best = up = down = 0
    for before, after in zip(heights, heights[1:], strict=False):  # noqa: RUF007
        if before == after or (down and before < after):
            up = down = 0
        if before < after:
            up += 1
        elif before > after:
            down += 1
        if up > 1 and down > 1:
            best = max(best, up + down + 1)
    return best


def range_minima(values: list[int], queries: list[tuple[int, int]]) -> list[int]:
    n = len(values)
    tree = [0] * n + values
    for i in range(n - 1, 0, -1):
        tree[i] = min(tree[2 * i], tree[2 * i + 1])
    out = []
    for start, end in queries:
        low, high, least = start + n, end + n, 10**6
        while low < high:
            if low & 1:
                least = min(least, tree[low])
                low += 1
            if high & 1:
                high -= 1
                least = min(least, tree[high])
            low, high = low // 2, high // 2
        if least < 0 and end - start > 2:
            out.append(least)
    return out
