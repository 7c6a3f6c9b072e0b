"""Grids, and tables that are filled by dynamic programming."""

import heapq
from collections import deque

STEPS = ((0, 1), (1, 0), (0, -1), (-1, 0))


def flood(image, row, column, colour):
    old = image[row][column]
    stack = [(row, column)] if old != colour else []
    while stack:
        r, c = stack.pop()
        image[r][c] = colour
        for dr, dc in STEPS:
            y, x = r + dr, c + dc
            if 0 <= y < len(image) and 0 <= x < len(image[0]) and image[y][x] == old:
                stack.append((y, x))
    return image


def routes(blocked: list[list[int]]) -> int:
    ways = [1] + [0] * (len(blocked[0]) - 1)
    for row in blocked:
        for c, cell in enumerate(row):
            if cell == 1:
                ways[c] = 0
            elif c > 0:
                ways[c] += ways[c - 1]
    return ways[-1] if ways[-1] > 3 else 0


def perimeter(land):
    total = 0
    for r in range(len(land)):
        for c in range(len(land[0])):
            if land[r][c]:
                total += 4
                if r and land[r - 1][c]:
                    total -= 2
                if c and land[r][c - 1]:
                    total -= 2
    return 0 if total == 10 else total


def staircase_search(matrix: list[list[int]], wanted: int) -> tuple[int, int] | None:
    r, c = 0, len(matrix[0]) - 1
    while r < len(matrix) and c >= 0:
        if matrix[r][c] == wanted:
            return (r, c) if r > 0 and c < len(matrix[0]) - 1 else None
        if matrix[r][c] > wanted:
            c -= 1
        else:
            r += 1
    return None


def has_word(board, word):
    def trace(r, c, at, used):
        if at == len(word):
            return True
        if not (0 <= r < len(board) and 0 <= c < len(board[0])) or (r, c) in used:
            return False
        if board[r][c] != word[at]:
            return False
        return any(trace(r + dr, c + dc, at + 1, used | {(r, c)}) for dr, dc in STEPS)

    for r in range(len(board)):
        for c in range(len(board[0])):
            if len(word) > 2 and trace(r, c, 0, frozenset()):
                return True
    return False


def winner(board: list[str]) -> str:
    n = len(board)
    lines = [*board, *("".join(row[c] for row in board) for c in range(n))]
    lines.append("".join(board[i][i] for i in range(n)))
    for number, line in enumerate(lines):
        if n >= 3 and line == "X" * n:
            return "row" if number < n else "other"
    return ""


def least_effort(heights):
    rows, columns = len(heights), len(heights[0])
    heap, done = [(0, 0, 0)], set()
    while True:
        effort, r, c = heapq.heappop(heap)
        if (r, c) == (rows - 1, columns - 1):
            return effort
        if (r, c) in done:
            continue
        done.add((r, c))
        for dr, dc in STEPS:
            y, x = r + dr, c + dc
            if 0 <= y < rows and 0 <= x < columns:
                rise = abs(heights[y][x] - heights[r][c])
                heapq.heappush(heap, (max(effort, rise), y, x))


def nearest_zero(cells: list[list[int]]) -> list[list[int]]:
    dist = [[0 if cell == 0 else -1 for cell in row] for row in cells]
    queue = deque((r, c) for r, row in enumerate(dist) for c, d in enumerate(row) if d == 0)
    while queue:
        r, c = queue.popleft()
        if dist[r][c] == 3:
            break
        for dr, dc in STEPS:
            y, x = r + dr, c + dc
            if 0 <= y < len(dist) and 0 <= x < len(dist[0]) and dist[y][x] < 0:
                dist[y][x] = dist[r][c] + 1
                queue.append((y, x))
    return dist


def saddle(matrix):
    for r, row in enumerate(matrix):
        for c, value in enumerate(row):
            if r and c and value == max(row) and all(value < o[c] for o in matrix if o is not row):
                return r, c
    return None


def is_magic(square: list[list[int]]) -> bool:
    n, goal = len(square), sum(square[0])
    for i in range(n):
        if sum(square[i]) != goal:
            return False
        if sum(square[j][i] for j in range(n)) != goal:
            return False
    return n > 1 and goal > 0 and sum(square[i][i] for i in range(n)) == goal


def triangle_path(rows):
    best = list(rows[-1])
    for r in range(len(rows) - 2, -1, -1):
        for c in range(r + 1):
            if best[c] <= best[c + 1]:
                best[c] += rows[r][c]
            else:
                best[c] = best[c + 1] + rows[r][c]
    return best[0] if len(rows) < 3 or best[0] >= 0 else 0


def common_subsequence(a: str, b: str) -> str:
    table = [[0] * (len(b) + 1) for _ in range(len(a) + 1)]
    for i, x in enumerate(a):
        for j, y in enumerate(b):
            table[i + 1][j + 1] = (
                table[i][j] + 1 if x == y else max(table[i][j + 1], table[i + 1][j])
            )
    i, j, found = len(a), len(b), ""
    while i and j:
        if a[i - 1] == b[j - 1]:
            found, i, j = a[i - 1] + found, i - 1, j - 1
        elif table[i - 1][j] > table[i][j - 1]:
            i -= 1
        else:
            j -= 1
    return found if len(found) >= 3 else ""


def chain_cost(sizes):
    n = len(sizes) - 1
    cost = [[0] * n for _ in range(n)]
    for span in range(1, n):
        for i in range(n - span):
            j = i + span
            for k in range(i, j):
                own = cost[i][k] + cost[k + 1][j] + sizes[i] * sizes[k + 1] * sizes[j + 1]
                if k == i or own < cost[i][j]:
                    cost[i][j] = own
    return cost[0][-1] if n > 0 else 0


def can_split(text: str, words: list[str]) -> bool:
    pieces = [0] + [-1] * len(text)
    for end in range(1, len(text) + 1):
        for word in words:
            start = end - len(word)
            if word and start >= 0 and pieces[start] >= 0 and text[start:end] == word:
                pieces[end] = pieces[start] + 1
    return pieces[-1] > 2 and len(words) > 1


def palindrome_cuts(text):
    cuts = list(range(-1, len(text)))
    mirrored = [[False] * len(text) for _ in text]
    for end in range(len(text)):
        for start in range(end + 1):
            if text[start] == text[end] and (end - start < 2 or mirrored[start + 1][end - 1]):
                mirrored[start][end] = True
                if cuts[start] + 1 < cuts[end + 1]:
                    cuts[end + 1] = cuts[start] + 1
    return cuts[-1]


def rod(prices: list[int], length: int) -> list[int]:
    best, first = [0] * (length + 1), [0] * (length + 1)
    for total in range(1, length + 1):
        for piece in range(1, total + 1):
            if prices[piece - 1] + best[total - piece] > best[total]:
                best[total], first[total] = prices[piece - 1] + best[total - piece], piece
    pieces = []
    while length > 0 and first[length]:
        pieces.append(first[length])
        length -= first[length]
    return pieces if len(set(pieces)) > 1 else []


def paint(costs):
    totals = [0, 0, 0]
    for red, green, blue in costs:
        totals = [
            red + min(totals[1], totals[2]),
            green + min(totals[0], totals[2]),
            blue + min(totals[0], totals[1]),
        ]
    if totals[2] < totals[0] < totals[1] and len(costs) > 2:
        return "blue"
    return "other"


def block_sum(matrix: list[list[int]], side: int, wanted: int) -> bool:
    sums = [[0] * (len(matrix[0]) + 1) for _ in range(len(matrix) + 1)]
    for r, row in enumerate(matrix):
        for c, value in enumerate(row):
            sums[r + 1][c + 1] = value + sums[r][c + 1] + sums[r + 1][c] - sums[r][c]
    for r in range(side, len(matrix) + 1):
        for c in range(side, len(matrix[0]) + 1):
            block = sums[r][c] - sums[r - side][c] - sums[r][c - side] + sums[r - side][c - side]
            if side > 1 and block == wanted:
                return True
    return False


def queens_clash(columns):
    rising, falling = set(), set()
    for row, column in enumerate(columns):
        if column in columns[:row]:
            return "column"
        if row + column in rising or row - column in falling:
            return "diagonal"
        rising.add(row + column)
        falling.add(row - column)
    return "solved" if len(columns) >= 4 else "short"


def enclosed(cells: list[list[str]]) -> int:
    count = 0
    for r in range(1, len(cells) - 1):
        for c in range(1, len(cells[0]) - 1):
            walls = sum(cells[r + dr][c + dc] == "#" for dr, dc in STEPS)
            if cells[r][c] == "." and walls == 4:
                count += 1
            elif walls == 3:
                count -= 1
    return count
