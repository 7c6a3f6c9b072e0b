def generator(items):
    for item in items:
        reply = yield item
        if reply:
            yield from reply


async def coroutine(source, lock):
    async with lock as held:
        async for chunk in source:
            if await held.accepts(chunk):
                return [part async for part in chunk if part]
