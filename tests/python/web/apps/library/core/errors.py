from library import app


class ApiError(Exception):
    def __init__(self, status):
        super().__init__(status)
        self.status = status


@app.errorhandler(ApiError)
def refused(error):
    return {"status": error.status}, error.status
